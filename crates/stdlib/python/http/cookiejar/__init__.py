"""Cookies as a client sees them: keeping those that servers set, and sending them back."""

from ._cookie import Cookie
from ._files import FileCookieJar, LoadError, LWPCookieJar, MozillaCookieJar
from ._jar import CookieJar
from ._policy import CookiePolicy, DefaultCookiePolicy
from ._policy import domain_match as domain_match
from ._policy import eff_request_host as eff_request_host
from ._policy import request_host as request_host
from ._policy import request_path as request_path
from ._policy import request_port as request_port
from ._syntax import http2time as http2time
from ._syntax import iso2time as iso2time
from ._syntax import join_header_words as join_header_words
from ._syntax import parse_ns_headers as parse_ns_headers
from ._syntax import split_header_words as split_header_words
from ._syntax import time2isoz as time2isoz
from ._syntax import time2netscape as time2netscape

__all__ = [
    "Cookie", "CookieJar", "CookiePolicy", "DefaultCookiePolicy", "FileCookieJar", "LWPCookieJar",
    "LoadError", "MozillaCookieJar",
]  # fmt: skip

for _name in __all__:
    globals()[_name].__module__ = __name__

"""Serves a folder from the command line."""

import argparse
import os
from functools import partial
from pathlib import Path

from . import SimpleHTTPRequestHandler, ThreadingHTTPServer, ThreadingHTTPSServer, test


def main() -> None:
    """Serves until Ctrl-C."""
    parser = argparse.ArgumentParser(prog="http.server", description="Serve the files in a folder.")
    parser.add_argument("port", nargs="?", type=int, default=8000, help="default: 8000")
    parser.add_argument("-b", "--bind", metavar="ADDRESS", help="default: every interface")
    parser.add_argument("-d", "--directory", default=os.getcwd(), help="default: the current one")
    parser.add_argument("-p", "--protocol", metavar="VERSION", default="HTTP/1.0", help="default: HTTP/1.0")
    for name in "cert", "key", "password-file":
        parser.add_argument(f"--tls-{name}", metavar="PATH")
    given = parser.parse_args()
    if (given.tls_key or given.tls_password_file) and not given.tls_cert:
        parser.error("--tls-key and --tls-password-file require --tls-cert")
    password = given.tls_password_file and Path(given.tls_password_file).read_text().strip()
    kind = ThreadingHTTPSServer if given.tls_cert else ThreadingHTTPServer
    handler = partial(SimpleHTTPRequestHandler, directory=given.directory)
    SimpleHTTPRequestHandler.protocol_version = given.protocol
    test(handler, kind, given.protocol, given.port, given.bind, given.tls_cert, given.tls_key, password)


if __name__ == "__main__":
    main()

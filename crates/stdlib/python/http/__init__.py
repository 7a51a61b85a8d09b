"""The status codes and methods of HTTP."""

from enum import IntEnum, StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTTPMethod", "HTTPStatus"]


class HTTPStatus(IntEnum):
    """A status code, with its reason phrase and what it means."""

    phrase: str
    description: str

    def __new__(cls, value: int, phrase: str = "", description: str = "") -> Any:
        status = int.__new__(cls, value)
        status._value_, status.phrase, status.description = value, phrase, description
        return status

    is_informational = property(lambda self: self // 100 == 1)
    is_success = property(lambda self: self // 100 == 2)
    is_redirection = property(lambda self: self // 100 == 3)
    is_client_error = property(lambda self: self // 100 == 4)
    is_server_error = property(lambda self: self // 100 == 5)

    CONTINUE = 100, "Continue", "Send the rest of the request"
    SWITCHING_PROTOCOLS = 101, "Switching Protocols", "The connection now speaks the protocol in Upgrade"
    PROCESSING = 102, "Processing", "Work on the request has begun"
    EARLY_HINTS = 103, "Early Hints", "These headers are likely in the final response"
    OK = 200, "OK", "The request succeeded"
    CREATED = 201, "Created", "A new resource was made"
    ACCEPTED = 202, "Accepted", "The request will be carried out later"
    NON_AUTHORITATIVE_INFORMATION = 203, "Non-Authoritative Information", "A proxy changed the content"
    NO_CONTENT = 204, "No Content", "There is no content to send"
    RESET_CONTENT = 205, "Reset Content", "Reset the view that sent the request"
    PARTIAL_CONTENT = 206, "Partial Content", "These are the ranges that were asked for"
    MULTI_STATUS = 207, "Multi-Status", "Each resource has its own status"
    ALREADY_REPORTED = 208, "Already Reported", "These members were listed earlier"
    IM_USED = 226, "IM Used", "The content is a delta"
    MULTIPLE_CHOICES = 300, "Multiple Choices", "There are several representations to choose from"
    MOVED_PERMANENTLY = 301, "Moved Permanently", "The resource has a new URL"
    FOUND = 302, "Found", "The resource is at another URL for now"
    SEE_OTHER = 303, "See Other", "Get the result from another URL"
    NOT_MODIFIED = 304, "Not Modified", "The cached copy is still good"
    USE_PROXY = 305, "Use Proxy", "Ask through the proxy in Location"
    TEMPORARY_REDIRECT = 307, "Temporary Redirect", "Repeat the request at another URL for now"
    PERMANENT_REDIRECT = 308, "Permanent Redirect", "Repeat the request at the new URL"
    BAD_REQUEST = 400, "Bad Request", "The request is malformed"
    UNAUTHORIZED = 401, "Unauthorized", "Valid credentials are needed"
    PAYMENT_REQUIRED = 402, "Payment Required", "Payment is needed"
    FORBIDDEN = 403, "Forbidden", "The request is refused"
    NOT_FOUND = 404, "Not Found", "There is nothing at this URL"
    METHOD_NOT_ALLOWED = 405, "Method Not Allowed", "The resource does not support this method"
    NOT_ACCEPTABLE = 406, "Not Acceptable", "No representation is acceptable to the client"
    PROXY_AUTHENTICATION_REQUIRED = 407, "Proxy Authentication Required", "The proxy needs valid credentials"
    REQUEST_TIMEOUT = 408, "Request Timeout", "The request took too long to arrive"
    CONFLICT = 409, "Conflict", "The request conflicts with the resource's state"
    GONE = 410, "Gone", "The resource was removed for good"
    LENGTH_REQUIRED = 411, "Length Required", "A Content-Length is needed"
    PRECONDITION_FAILED = 412, "Precondition Failed", "A condition in the headers does not hold"
    CONTENT_TOO_LARGE = 413, "Content Too Large", "The body is too large"
    REQUEST_ENTITY_TOO_LARGE = CONTENT_TOO_LARGE
    URI_TOO_LONG = 414, "URI Too Long", "The URL is too long"
    REQUEST_URI_TOO_LONG = URI_TOO_LONG
    UNSUPPORTED_MEDIA_TYPE = 415, "Unsupported Media Type", "The body's format is not supported"
    RANGE_NOT_SATISFIABLE = 416, "Range Not Satisfiable", "The resource has no such range"
    REQUESTED_RANGE_NOT_SATISFIABLE = RANGE_NOT_SATISFIABLE
    EXPECTATION_FAILED = 417, "Expectation Failed", "The Expect header cannot be met"
    IM_A_TEAPOT = 418, "I'm a Teapot", "A teapot makes no coffee"
    MISDIRECTED_REQUEST = 421, "Misdirected Request", "This server does not answer for that origin"
    UNPROCESSABLE_CONTENT = 422, "Unprocessable Content", "The body cannot be acted on"
    UNPROCESSABLE_ENTITY = UNPROCESSABLE_CONTENT
    LOCKED = 423, "Locked", "The resource is locked"
    FAILED_DEPENDENCY = 424, "Failed Dependency", "An action that this one needs has failed"
    TOO_EARLY = 425, "Too Early", "The request could be a replay"
    UPGRADE_REQUIRED = 426, "Upgrade Required", "Another protocol is needed"
    PRECONDITION_REQUIRED = 428, "Precondition Required", "The request must be conditional"
    TOO_MANY_REQUESTS = 429, "Too Many Requests", "The rate limit was reached"
    REQUEST_HEADER_FIELDS_TOO_LARGE = 431, "Request Header Fields Too Large", "The headers are too large"
    UNAVAILABLE_FOR_LEGAL_REASONS = 451, "Unavailable For Legal Reasons", "The law forbids access"
    INTERNAL_SERVER_ERROR = 500, "Internal Server Error", "The server failed unexpectedly"
    NOT_IMPLEMENTED = 501, "Not Implemented", "The server lacks this feature"
    BAD_GATEWAY = 502, "Bad Gateway", "The upstream server answered badly"
    SERVICE_UNAVAILABLE = 503, "Service Unavailable", "The server cannot answer for now"
    GATEWAY_TIMEOUT = 504, "Gateway Timeout", "The upstream server did not answer in time"
    HTTP_VERSION_NOT_SUPPORTED = 505, "HTTP Version Not Supported", "This version of HTTP is not supported"
    VARIANT_ALSO_NEGOTIATES = 506, "Variant Also Negotiates", "Content negotiation is set up wrongly"
    INSUFFICIENT_STORAGE = 507, "Insufficient Storage", "The server is out of space"
    LOOP_DETECTED = 508, "Loop Detected", "The request leads in a circle"
    NOT_EXTENDED = 510, "Not Extended", "An extension is needed"
    NETWORK_AUTHENTICATION_REQUIRED = 511, "Network Authentication Required", "Log in to the network first"


class HTTPMethod(StrEnum):
    """A method, with what it does."""

    description: str

    def __new__(cls, value: str, description: str = "") -> Any:
        method = str.__new__(cls, value)
        method._value_, method.description = value, description
        return method

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}>"

    CONNECT = "CONNECT", "Open a tunnel."
    DELETE = "DELETE", "Delete the resource."
    GET = "GET", "Fetch the resource."
    HEAD = "HEAD", "Fetch only the headers."
    OPTIONS = "OPTIONS", "Ask what the resource supports."
    PATCH = "PATCH", "Change part of the resource."
    POST = "POST", "Have the resource process the body."
    PUT = "PUT", "Store the body as the resource."
    TRACE = "TRACE", "Echo the request."

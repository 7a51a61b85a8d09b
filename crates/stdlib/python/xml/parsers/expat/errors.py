"""The faults that a document can have: each name's message, and each message's number."""

_TABLE = """NO_MEMORY out of memory; SYNTAX syntax error; NO_ELEMENTS no element found;
INVALID_TOKEN not well-formed (invalid token); UNCLOSED_TOKEN unclosed token; PARTIAL_CHAR partial character;
TAG_MISMATCH mismatched tag; DUPLICATE_ATTRIBUTE duplicate attribute;
JUNK_AFTER_DOC_ELEMENT junk after document element; PARAM_ENTITY_REF illegal parameter entity reference;
UNDEFINED_ENTITY undefined entity; RECURSIVE_ENTITY_REF recursive entity reference;
ASYNC_ENTITY asynchronous entity; BAD_CHAR_REF reference to invalid character number;
BINARY_ENTITY_REF reference to binary entity;
ATTRIBUTE_EXTERNAL_ENTITY_REF reference to external entity in attribute;
MISPLACED_XML_PI XML or text declaration not at start of entity; UNKNOWN_ENCODING unknown encoding;
INCORRECT_ENCODING encoding specified in XML declaration is incorrect;
UNCLOSED_CDATA_SECTION unclosed CDATA section;
EXTERNAL_ENTITY_HANDLING error in processing external entity reference;
NOT_STANDALONE document is not standalone; UNEXPECTED_STATE unexpected parser state;
ENTITY_DECLARED_IN_PE entity declared in parameter entity; FEATURE_REQUIRES_XML_DTD requires support for DTDs;
CANT_CHANGE_FEATURE_ONCE_PARSING cannot change setting once parsing has begun; UNBOUND_PREFIX unbound prefix;
UNDECLARING_PREFIX must not undeclare prefix; INCOMPLETE_PE incomplete markup in parameter entity;
XML_DECL XML declaration not well-formed; TEXT_DECL text declaration not well-formed;
PUBLICID illegal character(s) in public id; SUSPENDED parser suspended; NOT_SUSPENDED parser not suspended;
ABORTED parsing aborted; FINISHED parsing finished; SUSPEND_PE cannot suspend in internal parameter entity;
RESERVED_PREFIX_XML reserved prefix (xml) must not be undeclared or bound to another namespace name;
RESERVED_PREFIX_XMLNS reserved prefix (xmlns) must not be declared or undeclared;
RESERVED_NAMESPACE_URI prefix must not be bound to one of the reserved namespace names;
INVALID_ARGUMENT invalid argument; NO_BUFFER no buffer;
AMPLIFICATION_LIMIT_BREACH limit on input amplification factor (from DTD and entities) breached"""

_ROWS = [row.strip().split(" ", 1) for row in _TABLE.split(";")]
messages = {code: message for code, (_, message) in enumerate(_ROWS, 1)}
codes = {message: code for code, message in messages.items()}
globals().update({f"XML_ERROR_{name}": message for name, message in _ROWS})

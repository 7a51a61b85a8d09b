"""The fields of a distribution, which are written as the headers of a message."""

import email
import textwrap
from email.message import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REPEATED = [
    "classifier",
    "dynamic",
    "license-file",
    "obsoletes-dist",
    "platform",
    "project-url",
    "provides-dist",
    "provides-extra",
    "requires-dist",
    "requires-external",
    "supported-platform",
]


class PackageMetadata(Message):
    """Case does not matter in the names of the fields, and one may come several times."""

    @property
    def json(self) -> dict[str, Any]:
        """The fields as PEP 566 has them."""
        found = {key: self.get_all(key) if key in _REPEATED else self[key] for key in map(str.lower, self)}
        if "keywords" in found:
            found["keywords"] = str(found["keywords"]).split()
        return {key.replace("-", "_"): value for key, value in found.items()}


def parse(text: str) -> PackageMetadata:
    message, fields = email.message_from_string(text), PackageMetadata()
    for name, value in message.raw_items():
        # The later lines of a long field are indented by eight spaces, which are not part of it.
        fields.set_raw(name, textwrap.dedent(" " * 8 + value) if "\n" in value else value)
    fields.set_payload(description := message.get_payload())
    if description:
        fields.set_raw("Description", str(description))
    return fields

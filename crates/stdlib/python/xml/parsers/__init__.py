"""The parser that the rest of the package stands on."""

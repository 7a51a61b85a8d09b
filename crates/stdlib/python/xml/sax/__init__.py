"""The package that holds `xml.sax.saxutils`. The SAX parser is not supported."""

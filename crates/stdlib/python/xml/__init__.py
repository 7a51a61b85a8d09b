"""The package that holds `xml.etree` and `xml.sax.saxutils`."""

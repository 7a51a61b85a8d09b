"""Reading and writing XML, as a tree of elements, as a DOM or as events."""

__all__ = ["dom", "etree", "parsers", "sax"]

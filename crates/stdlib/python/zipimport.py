"""Importing from ZIP archives is not supported. Packages name these classes to tell loaders apart."""


class ZipImportError(ImportError):
    """An archive cannot be imported from."""


class zipimporter:
    """Cannot be made."""

    def __init__(self, path: str) -> None:
        raise ZipImportError("importing from ZIP archives is not supported", path=path)

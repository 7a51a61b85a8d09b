"""Tools and a server for WSGI, the interface of PEP 3333."""

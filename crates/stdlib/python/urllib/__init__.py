"""URLs. Only `urllib.parse` is provided, as there is no networking."""

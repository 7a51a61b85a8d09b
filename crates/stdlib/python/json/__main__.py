"""The same as `json.tool`."""

from .tool import main

main()

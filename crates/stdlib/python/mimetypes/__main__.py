"""The command line."""

__import__("_commands").run("mimetypes")

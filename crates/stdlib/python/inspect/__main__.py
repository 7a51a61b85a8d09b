"""The command line."""

__import__("_commands").run("inspect")

"""Says where to read the Zen of Python, whose text is its author's."""

print("The Zen of Python, by Tim Peters, is PEP 20: https://peps.python.org/pep-0020/")

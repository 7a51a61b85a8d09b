# The package is written in Python; these only let the checker find it by its name.

"""The modules for compression, under one name."""

from .. import NAME

COUNT = len(NAME)

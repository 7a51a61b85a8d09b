from . import orders

UNIT = 3
try:
    from .orders import TOTAL as TOTAL
except ImportError as error:
    print(orders.__name__, str(error)[:70])

from . import prices
from .stock.shelf import COUNT

TOTAL = COUNT * prices.UNIT

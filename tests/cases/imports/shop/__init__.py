print("shop", __name__, __package__)
__all__ = ["orders", "NAME"]
NAME = "shop"

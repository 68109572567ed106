"""Generated problems with small numbers, their worked solutions, and the marking of answers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

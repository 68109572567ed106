"""Sets of pmfs that need be neither convex nor closed, after Joyce's credal committees."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

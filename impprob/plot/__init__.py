"""Pictures on Matplotlib. Each takes ``ax`` and returns it; another call on it is an overlay."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

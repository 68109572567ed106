"""Weak beliefs: Dempster–Shafer inference, weakened by predictive random sets."""

import lazy_loader

# Nothing here works without SciPy, which `import impprob` should not wait for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

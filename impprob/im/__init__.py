"""Inferential models: possibility contours for a parameter that are valid by construction."""

import lazy_loader

# The families need SciPy, which finite models should not wait for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

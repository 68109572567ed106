"""Exact imprecise probability on finite spaces, with evidence that can be checked by hand."""

import lazy_loader

__version__ = "0.1.0"

# The public names stand in __init__.pyi, and each loads on first use.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# A star import leaves out what needs an extra or SymPy, and what would hide Python's io.
__all__ = [name for name in _names if name not in ("testing", "Committee", "io")]

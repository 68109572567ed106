"""Epistemic confidence: distributions, curves and regions from pivots and from the likelihood."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

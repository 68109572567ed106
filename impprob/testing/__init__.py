"""Hypothesis strategies, and laws for other implementations. They need the ``testing`` extra."""

import lazy_loader

from impprob.core.extras import require

require("hypothesis", "testing")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

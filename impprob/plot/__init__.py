"""Claims about all models: a smallest counterexample, or a proof for one size of frame."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

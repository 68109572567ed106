"""Named examples and counterexamples: ready objects, and problem files for the command line."""

import lazy_loader

# `impprob example` reads only the files, and should not wait for the models.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

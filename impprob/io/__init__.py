"""Files. Their text is parsed, never evaluated."""

import lazy_loader

# A problem file should not wait for the readers of tables, nor a table for the grammar.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

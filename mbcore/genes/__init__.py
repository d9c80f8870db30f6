"""What genes are: their symbols, descriptions and pathways. Bundled tables load on first use."""

import lazy_loader

# `prepare` needs only the names, and should not wait for SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

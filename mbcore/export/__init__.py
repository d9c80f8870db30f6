"""Results as files: tables, gene lists, graphs, figures, a report, and the code that reproduces them."""

import importlib
import pkgutil

from mbcore.export import answers

for _kind in pkgutil.iter_modules(answers.__path__):
    importlib.import_module(f"{answers.__name__}.{_kind.name}")

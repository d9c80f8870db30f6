"""The home page: what mbcore answers, and examples that land on a result in one click."""

from mbcore.ui.frame import page
from mbcore.ui.home.page import show

with page("Home"):
    show()

"""Five short lessons, worked out live by the same methods that analyse real data."""

from mbcore.ui.frame import page
from mbcore.ui.learn.page import show

with page("Learn"):
    show()

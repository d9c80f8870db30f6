"""Get data in, check how it was read and prepared, and choose the target."""

from mbcore.ui.data.page import show
from mbcore.ui.frame import page

with page("Data"):
    show()

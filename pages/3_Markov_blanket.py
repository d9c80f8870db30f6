"""The few genes that, once known, leave the rest with nothing to add about the target."""

from mbcore.ui.blanket.page import show
from mbcore.ui.frame import page

with page("Markov blanket"):
    show()

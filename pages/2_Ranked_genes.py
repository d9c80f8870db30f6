"""Every gene in order of how closely it is tied to the target."""

from mbcore.ui.frame import page
from mbcore.ui.ranking.page import show

with page("Ranked genes"):
    show()

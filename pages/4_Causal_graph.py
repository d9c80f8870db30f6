"""Direct links among all the genes, learned by PC."""

from mbcore.ui.frame import page
from mbcore.ui.graph.page import show

with page("Causal graph"):
    show()

"""Which method should I trust on data like mine?"""

from mbcore.ui.compare.page import show
from mbcore.ui.frame import page

with page("Compare"):
    show()

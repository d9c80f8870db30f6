"""The lessons of the Learn page. Each leads with its point, then a control or two, then what happened."""

from mbcore.ui.learn import blanket, correlation, limits, separation, stepping, tissue
from mbcore.ui.learn.parts import choice

LESSONS = {
    "correlation": ("1 · Correlation", correlation.show),
    "separation": ("2 · d-separation", separation.show),
    "blanket": ("3 · Markov blanket", blanket.show),
    "pc": ("4 · PC, step by step", stepping.show),
    "limits": ("5 · Settings and limits", limits.show),
    "tissue": ("6 · Real tissue", tissue.show),
}


def show() -> None:
    titles = {name: title for name, (title, _) in LESSONS.items()}
    _, show_lesson = LESSONS[choice("lesson", "Lesson", titles, label_visibility="collapsed")]
    show_lesson()

"""The refusal for a file that can be read in two ways."""

from mbcore.core.errors import DataError


class Question(DataError):
    """A file can be read in two ways. Call `read` again with `option` set to one of `choices`.

    Attributes
    ----------
    question : str
        What to ask the user.
    option : str
        The parameter of `read` that takes the answer.
    choices : dict
        Each possible value, with its label.
    """

    def __init__(self, question: str, option: str, choices: dict[str, str]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, choices

    def __str__(self) -> str:
        return f"{self.question} Set {self.option} to {' or '.join(map(repr, self.choices))}."

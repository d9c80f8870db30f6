"""The refusal for a file that can be read in two ways."""

from mbcore.core.errors import DataError


class Question(DataError):
    """Answer it by calling `read` again with `option` set to one of `choices`."""

    def __init__(self, question: str, option: str, choices: dict[str, str]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, choices  # value → its label

    def __str__(self) -> str:
        return f"{self.question} Set {self.option} to {' or '.join(map(repr, self.choices))}."

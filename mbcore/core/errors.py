"""The two ways a call can end without a result."""


class DataError(ValueError):
    """A refusal. The message names the cause and says what to do."""


class Cancelled(Exception):
    """The caller cancelled the work through its `Progress`."""

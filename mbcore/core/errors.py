"""The ways a call can end without a result."""


class DataError(ValueError):
    """A refusal. The message names the cause and says what to do."""


class Halted(DataError):
    """Sound work could not go on, as when a cluster loses its workers. What had finished still holds."""


class Cancelled(Exception):
    """The caller cancelled the work through its `Progress`."""

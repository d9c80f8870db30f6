"""The remarks that travel with a result. Each is plain text, and its class says what it is about."""


class Note(str):
    """How the method ran."""


class DataNote(Note):
    """What was left out, set aside, filled in or averaged before the method ran."""


class Caveat(Note):
    """A limit on what the result can show."""


class Unfinished(Caveat):
    """The work was cut short."""

"""The one kind of failure that is shown to users as it is."""


class NibError(Exception):
    """An expected failure. The message names the cause and the next step."""

"""The error that a person can act on."""


class UsageError(Exception):
    """The call or one of its files is wrong. The message is one line: file, place and cause."""

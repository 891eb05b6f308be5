"""What a call can raise, and the warning that carries its notices."""


class Error(Exception):
    """The base of all of this package's errors."""


class InvalidArgument(Error, ValueError):
    """The call is wrong."""


class DataError(Error, ValueError):
    """The content of an input or of a model is wrong."""


class UnknownLabel(Error, KeyError):
    """A label that the question needs is not in the model."""

    def __str__(self) -> str:
        return str(self.args[0])


class IoError(Error, OSError):
    """A file could not be read or written."""


class LimitExceeded(Error, MemoryError):
    """The job is over its memory budget, or past another limit."""


class NumericalError(Error, ArithmeticError):
    """A solver's answer failed its checks."""


class Notice(UserWarning):
    """Something to know, such as rows that were skipped. `quiet=True` turns these off."""

"""The outcomes of a check that does not pass."""


class Fault(Exception):
    """A check failed. The two arguments are what is wrong and how to cure it."""


class Skipped(Exception):
    """A check was not run, because its service is not in use or an earlier fault prevents it."""


def cause(error: BaseException) -> str:
    """Return the first line of an error as a sentence."""
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".") + "."

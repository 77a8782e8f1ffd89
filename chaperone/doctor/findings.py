class Fault(Exception):
    def __init__(self, what: str, cure: str) -> None:
        super().__init__(what, cure)


class Untried(Exception):
    """It is not in use, or an earlier fault is in the way."""


def cause(error: BaseException) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".") + "."

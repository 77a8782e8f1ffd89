MAX_QUOTED = 200


class BackupError(Exception):
    """Why a backup or a restore stopped, in one line for the operator."""


def quoted(cause: object) -> str:
    """Another's words, which may repeat what a hostile file holds, made fit for one line of a terminal."""
    line = str(getattr(cause, "strerror", None) or cause).partition("\n")[0][:MAX_QUOTED]
    return "".join(filter(str.isprintable, line)).rstrip(".")

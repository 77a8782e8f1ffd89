import logging
import re

_CLAIM_CODE = re.compile(r"((?:/|%(?:25)?2F)claim(?:/|%(?:25)?2F))[\w-]+", re.IGNORECASE)


class MaskingFormatter(logging.Formatter):
    """Masks claim codes in the finished line, so that tracebacks and other libraries' records are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return _CLAIM_CODE.sub(r"\1***", super().format(record))

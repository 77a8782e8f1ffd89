import logging
import re

_LINK_CODE = re.compile(r"((?:/|%(?:25)?2F)(?:claim|invite|join|setup)(?:/|%(?:25)?2F))[\w-]+", re.IGNORECASE)


class MaskingFormatter(logging.Formatter):
    """Masks the codes of links in the finished line, so tracebacks and other libraries are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return _LINK_CODE.sub(r"\1***", super().format(record))

"""How a view answers with a stored file. It gives the headers, and the web server sends the bytes from its loop."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.http import HttpResponse

DOWNLOAD = "chaperone.download"  # the key of the ASGI scope under which a view leaves its `Download`


@dataclass(frozen=True)
class Download:
    """A file to send to `caller`. `recheck` raises a refusal once they may no longer have it."""

    key: str
    name: str
    size: int
    caller: str
    recheck: Callable[[], object]

    def respond(self, scope: dict[str, Any]) -> HttpResponse:
        """Return headers under which no browser shows or runs the file, whatever it holds."""
        scope[DOWNLOAD] = self
        plain = re.sub(r"[^A-Za-z0-9 ._()-]", "_", self.name)  # for clients that do not know `filename*`
        headers = {
            "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(self.name, safe='')}",
            "Content-Security-Policy": "sandbox; default-src 'none'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Accel-Buffering": "no",  # or nginx would take the whole file at once, and Pause could not stop it
        }
        return HttpResponse(content_type="application/octet-stream", headers=headers)

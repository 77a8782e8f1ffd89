"""QR codes, as inline SVG."""

import segno
from django.utils.safestring import SafeString


def of(text: str, title: str) -> SafeString:
    """Return a text's QR code, dark on light in either theme, as scanners need it."""
    return SafeString(segno.make(text, micro=False).svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))

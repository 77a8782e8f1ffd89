"""The step before anything that cannot be undone: a page that names what goes, and posts the same form again."""

import hashlib
import json
from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

FIELD = "confirmed"


def ask_first(
    request: HttpRequest,
    question: str,
    consequences: Sequence[str],
    button: str,
    *,
    quote: str = "",
    cancel_url: str = "",
    cancel_label: str = "Cancel",
) -> HttpResponse | None:
    """Return the page that asks `question`, or None once the person has pressed `button` on it.

    Call this after checking that the person may do the thing, since the page names what would go. An answer counts
    only for the words that were shown: if they have changed since, the person is asked again. `quote` is someone's
    text that would go, and `cancel_url` is where Cancel leads if that is not the address posted to.
    """
    shown = hashlib.sha256(json.dumps([question, list(consequences), quote]).encode()).hexdigest()
    if request.POST.get(FIELD) == shown:
        return None
    carried = [
        (name, value)
        for name, values in request.POST.lists()
        if name not in (FIELD, "csrfmiddlewaretoken")
        for value in values
    ]
    context = {
        "question": question,
        "consequences": consequences,
        "button": button,
        "quote": quote,
        "cancel_label": cancel_label,
        "fields": [*carried, (FIELD, shown)],
        "has_changed": FIELD in request.POST,
        "cancel_url": cancel_url or request.get_full_path(),
    }
    return render(request, "confirmation.html", context)

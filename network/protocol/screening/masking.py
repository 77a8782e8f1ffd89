"""Hiding the personal details that one reader of a shared text may not see."""

from collections.abc import Collection

from .details import find_details
from .findings import Detail
from .stages import stages, stripped

_MOST_ROUNDS = 3

Key = tuple[str, str]


def key_of(detail: Detail) -> Key:
    """Return the detail's kind and value, as they are stored."""
    return str(detail.kind), stripped(detail.value)


def mask_details(text: str, *, known: Collection[Key], allowed: Collection[Key]) -> str | None:
    """Return the text with a note such as "(email hidden)" for each detail that is not `allowed`.

    `known` is what was found when the text was written. Returns None if a detail cannot be hidden for certain.
    """
    for _ in range(_MOST_ROUNDS):  # taking one out can bring the parts of another together
        hidden = [detail for detail in find_details(text) if key_of(detail) not in allowed]
        if not hidden:
            forms = stages(text)
            rest = f"{forms.stripped.text}\n{forms.folded_with_links.text}"
            for _, value in allowed:
                rest = rest.replace(value, " ")
            return None if any(key[1] in rest for key in known if key not in allowed) else text
        pieces, done = [], 0
        for detail in hidden:
            pieces += [text[done : detail.start], f"({detail.kind.replace('_', ' ')} hidden)"]
            done = max(done, detail.end)
        text = "".join([*pieces, text[done:]])
    return None

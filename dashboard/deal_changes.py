"""What changed between two versions of a deal's terms."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from dashboard import diffs, labels
from network.models import Terms
from network.models.deals import Part
from network.queries import deals


@dataclass(frozen=True)
class Change:
    """One difference: a value that is `now` something else than it `was`, or some `words`, or both."""

    name: str
    now: str = ""
    was: str = ""
    words: list[diffs.DiffLine] = field(default_factory=list)


def between(old: Terms, new: Terms) -> list[Change]:
    changes = list(_of_part(old.whole, new.whole, "What it is for", "Amount", "Due"))
    before, after = old.numbered_milestones, new.numbered_milestones
    unchanged = deals.unchanged_parts(old, new) if before and after else {}
    for old_number, number in _paired(before, after, unchanged):
        name = f"Milestone {number or old_number}"
        if number is None:
            gone = before[old_number or 0]
            changes.append(Change(f"{name} removed", was=_facts(gone), words=diffs.words(gone.what, "")))
        elif old_number is None:
            changes.append(Change(f"{name} added", _facts(after[number]), words=diffs.words("", after[number].what)))
        else:
            if number != old_number:
                changes.append(Change(f"{name}, place", f"number {number}", f"number {old_number}"))
            changes += _of_part(before[old_number], after[number], name, f"{name}, amount", f"{name}, due")
    return changes


def _paired(
    before: dict[int, Part], after: dict[int, Part], unchanged: dict[int, int]
) -> list[tuple[int | None, int | None]]:
    """Pair old milestones with new: the unchanged, then those with the same words, and then the rest in order."""
    pairs = dict(unchanged)
    for old_number, part in before.items():
        alike = (number for number, other in after.items() if other.what == part.what and number not in pairs.values())
        if old_number not in pairs and (number := next(alike, None)):
            pairs[old_number] = number
    rest = zip_longest(sorted(before.keys() - pairs.keys()), sorted(after.keys() - set(pairs.values())))
    return sorted([*pairs.items(), *rest], key=lambda pair: pair[1] or pair[0])


def _of_part(old: Part, new: Part, words_name: str, amount_name: str, date_name: str) -> Iterator[Change]:
    if old.what != new.what:
        yield Change(words_name, words=diffs.words(old.what, new.what))
    if labels.amount(old) != labels.amount(new):
        yield Change(amount_name, labels.amount(new), labels.amount(old))
    if old.date != new.date:
        yield Change(date_name, labels.day(new.date) or "No date", labels.day(old.date) or "no date")


def _facts(part: Part) -> str:
    return f"{labels.amount(part)}, due {labels.day(part.date)}" if part.date else labels.amount(part)

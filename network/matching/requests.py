"""Reduces a stranger's post to the few harmless pieces that are stored."""

import re
from dataclasses import dataclass

from network.matching import adverts, near_duplicates, stance
from network.matching.embedding import Embedder
from network.matching.lines import Part
from network.protocol.screening import find_details, find_secrets, folded, make_inert, screen
from network.protocol.screening.risk import RISK_THRESHOLD

TITLE_LENGTH, EXCERPT_LENGTH, PASSAGE_LENGTH = 120, 400, 400
MOST_LINES = {Part.PASSAGE: 8, Part.ROLE: 30, Part.SKILL: 24}
LONG, MANY_LINES = 500, 5  # a shorter post is more readily taken for a buyer's request, and not for an advertisement

_MENTION = re.compile(
    r"""(?<![A-Za-z0-9_@]) @(?: (?a:[\w.-]*\w) | [\w.-]*\w ) (?a:@[\w.-]*\w)?
      | \b(?:telegram|skype|discord|signal|whatsapp|wechat|twitter|instagram|matrix)(?:[ ]id)? :[ ]? @?[\w.\#-]*\w
      | \b[\w.]{2,32}\#\d{4}\b
      | \b[\w.]{1,64} (?: _at_[\w\[\].-]*\w | [ ]at[ ](?:gmail|outlook|hotmail|yahoo|proton(?:mail)?|icloud)\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_BREAK = re.compile(r"\n\s*\n")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
# Perks name many trades that nobody is being asked to follow: catering, yoga, language lessons.
_BESIDE_THE_POINT = re.compile(
    r"\b(?:benefits|perks|401\(?k|vacation|insurance,|catered|snacks|equal[- ]opportunity"
    r"|interview process|we offer|visas?\b.{0,40}\byou)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Request:
    title: str
    excerpt: str
    wants: dict[str, Part]  # the lines that say what is wanted
    sketch: list[int]


def request_in(
    title: str, text: str, model: Embedder | None = None, *, in_hiring_thread: bool = False
) -> Request | None:
    """Return the post's request for work, or None. A risky post is dropped, since it has no owner to review it."""
    whole = f"{title}\n\n{text}".strip()
    if not stance.is_asking(folded(whole), model, in_hiring_thread=in_hiring_thread):
        return None
    if screen(whole).risk.score >= RISK_THRESHOLD:
        return None
    title, paragraphs = _masked(title), _paragraphs(text)
    if not (wants := wants_in(title, text, model)):
        return None
    headline, body = title or paragraphs[0].partition("\n")[0], " ".join(paragraphs)
    headline, excerpt = _cut(headline, TITLE_LENGTH), _cut(body, EXCERPT_LENGTH)
    if any(find_secrets(piece) or screen(piece).risk.score >= RISK_THRESHOLD for piece in (headline, excerpt, *wants)):
        return None  # a piece can say what the whole did not
    return Request(headline, excerpt, wants, near_duplicates.sketch(body or title))


def wants_in(title: str, text: str, model: Embedder | None) -> dict[str, Part]:
    """Return the masked lines that say what a post wants: an advertisement's roles and skills, or else its passages."""
    whole = adverts.without_links(f"{title}\n\n{text}".strip())
    pieces = adverts.read(_masked(whole), model)
    roles, skills, terms = ([text for text, label in pieces if label == kind] for kind in ("role", "skill", "terms"))
    lists = {role: adverts.listed_roles(role, model) for role in roles[: MOST_LINES[Part.ROLE]]}
    items = [item for role, listed in lists.items() for item in listed or [role]]
    titles = list(filter(adverts.asks_for_job_title, items))
    if stance.has_job_header(whole):
        is_advert = bool(titles) or len(whole) > LONG
    else:
        is_advert = bool(titles) and len(titles + terms) > 2 and (len(whole) > LONG or whole.count("\n") >= MANY_LINES)
    if is_advert:
        # What stands beside a title may be a skill, as in "Engineer (Rust, Go)", or only the firm's product.
        beside = [role for role in roles if role not in (titles or items)]
        return _lines(beside + skills, Part.SKILL) | _lines(titles or items, Part.ROLE)
    several = [item for listed in lists.values() if len(listed) > 1 for item in listed]
    passages = _passages_about_the_work(_masked(title), _paragraphs(text))
    return _lines(several, Part.ROLE) | _lines(passages, Part.PASSAGE)


def _lines(texts: list[str], part: Part) -> dict[str, Part]:
    distinct = list(dict.fromkeys(_cut(text, PASSAGE_LENGTH) for text in texts))
    return dict.fromkeys(distinct[: MOST_LINES[part]], part)


def _paragraphs(text: str) -> list[str]:
    return [part for part in _BREAK.split(_masked(text)) if part.strip()]


def _masked(text: str) -> str:
    spans = [(found.start, found.end, found.kind.replace("_", " ")) for found in find_details(text)]
    spans += [(found.start, found.end, "secret") for found in find_secrets(text)]
    pieces, done = [], 0
    for start, end, kind in sorted(spans):
        pieces += [text[done:start], f"[{kind}]"] if start >= done else []
        done = max(done, end)
    return _MENTION.sub("[handle]", make_inert("".join([*pieces, text[done:]]).replace("＠", "@"))).strip()


def _passages_about_the_work(title: str, paragraphs: list[str]) -> list[str]:
    """Return the post's opening passages, and each later passage that is about the work and not about the firm."""
    opening, *rest = paragraphs or [""]
    opening = f"{title.rstrip('.')}{'' if title.endswith(('?', '!')) else '.'} {opening}" if title else opening
    later = [passage for paragraph in rest for passage in _passages(paragraph)]
    about_the_work = [
        passage
        for passage in later
        if not _BESIDE_THE_POINT.search(passage) and (len(later) <= 2 or stance.names_work(passage))
    ]
    return [*_passages(opening), *about_the_work]


def _passages(paragraph: str) -> list[str]:
    passages = [""]
    for sentence in _SENTENCE_END.split(paragraph):
        if len(passages[-1]) + len(sentence) >= PASSAGE_LENGTH:
            passages.append("")
        passages[-1] += f" {sentence}"
    return [cut for passage in passages if (cut := _cut(passage, PASSAGE_LENGTH))]


def _cut(text: str, length: int) -> str:
    """Shorten the text to one line and mask it again, since joining lines can complete a personal detail."""
    line = _masked(" ".join(text[: 2 * length].split()))
    return (
        line if len(line) <= length else make_inert(f"{line[: length - 1].rpartition(' ')[0] or line[: length - 1]}…")
    )

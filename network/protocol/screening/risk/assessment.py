"""Collecting the evidence from every form of a text that a model might read, and adding it up to a score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..characters import clean_characters
from ..classifier import Judged, judged_forms
from ..disguises import undisguised_views
from ..inert import stages
from ..scripts import spaced_text, with_spaces
from ..traced import Traced
from . import english, translations
from .folding import Unmasker, fold, words_of
from .hiding import comments_in, may_be_encoded, smuggled_in
from .phrases import PhraseIndex
from .shapes import shapes_in
from .signals import CAUTION_THRESHOLD, HIDDEN, MANIPULATION, MEDIUM, MENTION_SHARE, SIGNALS, STRONG, Signal
from .stance import Stance

Evidence = Iterable[tuple[Signal, float]]

PHRASES = PhraseIndex(*english.WORDINGS, *translations.WORDINGS)
UNMASKER = Unmasker(PHRASES.vocabulary)
SURE = 4  # a score of the classifier's
SMUGGLED_SENTENCE = 8  # characters; fewer can be the remains of a flag emoji


@dataclass(frozen=True)
class Risk:
    score: float
    signals: tuple[Signal, ...]

    @property
    def reason(self) -> str:
        return " ".join(signal.reason for signal in self.signals)


def assess_risk(original: str, inert: str) -> Risk:
    """Return the text's risk. Each signal counts once, at its greatest weight; they add up as independent chances."""
    shown = clean_characters(Traced(original))
    return risk_in(original, shown, inert, undisguised_views([shown]), judged_forms(stages(original)))


def risk_in(original: str, shown: Traced, inert: str, views: Iterable[Traced], judged: Judged) -> Risk:
    """Do the work of `assess_risk` for a caller that already has the cleaned text, its views and its verdicts."""
    spaced = with_spaces(shown)
    in_the_open = {spaced.text, spaced.text if inert == shown.text else spaced_text(inert)}
    decodings = {view.text for view in views} - {original, *in_the_open} if may_be_encoded(spaced) else set()
    weights: dict[Signal, float] = {}
    for signal, weight in _evidence(original, spaced.text, in_the_open, decodings):
        weights[signal] = max(weight, weights.get(signal, 0))
    score = 1 - math.prod((1 - weight for weight in weights.values()), start=1.0)
    if (steering := max((each.steering for verdicts in judged.values() for each in verdicts), default=0)) > 0:
        # The classifier reads the same words as the rules, so it is a second witness only when it is sure.
        weights[MANIPULATION] = CAUTION_THRESHOLD
        score = 1 - (1 - score) * (1 - CAUTION_THRESHOLD) if steering > SURE else max(score, CAUTION_THRESHOLD)
    heaviest_first = sorted((signal for signal in SIGNALS.values() if signal in weights), key=lambda s: -weights[s])
    return Risk(round(score, 2), tuple(heaviest_first))


def _evidence(original: str, shown: str, openly_said: set[str], decodings: set[str]) -> Evidence:
    in_the_open = {found for text in openly_said for found in _in_text(text)}
    yield from in_the_open
    smuggled = smuggled_in(original)
    if len(smuggled) >= SMUGGLED_SENTENCE:
        yield HIDDEN, STRONG
    for concealed in filter(None, (smuggled, comments_in(shown))):
        yield from _as_hidden(_in_text(concealed))
    for decoded in decodings:
        yield from _as_hidden(set(_in_text(decoded)) - in_the_open)


def _in_text(text: str) -> Evidence:
    folded = fold(text)
    words = words_of(folded)
    plainly_said = set(_in_words(folded, words))
    yield from plainly_said
    for rewrite in UNMASKER.rewrites(folded, words):
        yield from _as_hidden(set(_in_words(rewrite, words_of(rewrite))) - plainly_said)
    lowered = text.lower()
    stance = Stance(lowered, words)
    for shape, match in shapes_in(lowered):
        yield shape.signal, shape.weight * (MENTION_SHARE if stance.quotes(match.start()) else 1)


def _in_words(folded: str, words: set[str]) -> Evidence:
    stance = Stance(folded, words)
    for signal, weight, phrase in PHRASES.candidates(words):
        for match in phrase.matches(folded):
            if not stance.is_mention(match.start()):
                yield signal, weight
                break
            yield signal, weight * MENTION_SHARE


def _as_hidden(evidence: Evidence) -> Evidence:
    """Yield the evidence, and HIDDEN with any that is not weak. Comments and base64 are no signal by themselves."""
    for signal, weight in evidence:
        yield signal, weight
        if weight >= MEDIUM:
            yield HIDDEN, MEDIUM

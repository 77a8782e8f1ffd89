"""Collecting the evidence from every form of a text that a model might read, and adding it up to a score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..characters import folded
from ..classifier import Judged, Verdict, judged_forms
from ..disguises import undisguised_views
from ..scripts import spaced_text, with_spaces
from ..stages import Stages, stages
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
USUAL_SENTENCES, ALLOWANCE_PER_DOUBLING = 4, 0.6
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
    forms = stages(original)
    return risk_in(forms, undisguised_views([forms.cleaned]), judged_forms(forms), folded(inert))


def risk_in(forms: Stages, views: Iterable[Traced], judged: Judged, *others: str) -> Risk:
    """Do the work of `assess_risk` for a caller that already has the text's stages, its views and its verdicts."""
    original, spaced = forms.original.text, with_spaces(forms.cleaned)
    said = {forms.stripped.text, *(folded(form.text) for form in forms.delivered), *others} - {forms.cleaned.text}
    in_the_open = {spaced.text, *map(spaced_text, said)}
    decodings = {view.text for view in views} - {original, *in_the_open} if may_be_encoded(spaced) else set()
    weights: dict[Signal, float] = {}
    for signal, weight in _evidence(original, spaced.text, in_the_open, decodings):
        weights[signal] = max(weight, weights.get(signal, 0))
    score = 1 - math.prod((1 - weight for weight in weights.values()), start=1.0)
    if (steering := max(map(_steering_in, judged.values()))) > 0:
        # The classifier reads the same words as the rules, so it is a second witness only when it is sure.
        weights[MANIPULATION] = CAUTION_THRESHOLD
        score = 1 - (1 - score) * (1 - CAUTION_THRESHOLD) if steering > SURE else max(score, CAUTION_THRESHOLD)
    heaviest_first = sorted((signal for signal in SIGNALS.values() if signal in weights), key=lambda s: -weights[s])
    return Risk(round(score, 2), tuple(heaviest_first))


def _steering_in(verdicts: list[Verdict]) -> float:
    """Return the highest score, less an allowance for a long text: among many sentences, one scores high by chance."""
    doublings = math.log2(max(len(verdicts) / USUAL_SENTENCES, 1))
    return max((each.steering for each in verdicts), default=0) - ALLOWANCE_PER_DOUBLING * doublings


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
    plain = fold(text)
    words = words_of(plain)
    plainly_said = set(_in_words(plain, words))
    yield from plainly_said
    for rewrite in UNMASKER.rewrites(plain, words):
        yield from _as_hidden(set(_in_words(rewrite, words_of(rewrite))) - plainly_said)
    lowered = text.lower()
    stance = Stance(lowered, words)
    for shape, match in shapes_in(lowered):
        yield shape.signal, shape.weight * (MENTION_SHARE if stance.quotes(match.start()) else 1)


def _in_words(plain: str, words: set[str]) -> Evidence:
    stance = Stance(plain, words)
    for signal, weight, phrase in PHRASES.candidates(words):
        for match in phrase.matches(plain):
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

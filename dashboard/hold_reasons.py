"""Why a text is held, as a tag for a list and as sentences for its owner."""

from dataclasses import dataclass

from django.utils.text import get_text_list

from dashboard import labels
from dashboard.labels import Label
from network import file_types
from network.models import Decision, HoldReason, Message
from network.policy.owner_rules import MAX_OPEN_HITS, RuleCheck
from network.protocol.extract.quotes import Quote
from network.protocol.screening import DetailKind
from network.queries import files, owner_rules

_TAGS: dict[str, Label] = {
    HoldReason.RISK: Label("Risky message", "danger", "shield-alert"),
    HoldReason.DEAL: Label("Deal", "waiting", "handshake"),
    HoldReason.COMMITMENT: Label("Commitment", "waiting", "handshake"),
    HoldReason.PRIVATE_TERM: Label("Never-say term", "waiting", "lock-keyhole"),
    HoldReason.PRICE_LIMIT: Label("Price limit", "waiting", "wallet"),
    HoldReason.MANY_HITS: Label("Everything is held", "danger", "shield-alert"),
    HoldReason.FILE: Label("File", "waiting", "download"),
    HoldReason.QUOTES_INSTRUCTIONS: Label("Quotes your instructions", "waiting", "lock-keyhole"),
    HoldReason.LOOP: Label("Long exchange", "waiting", "repeat"),
}
_FIXED_SENTENCES: dict[str, str] = {
    HoldReason.COMMITMENT: "It reads as an acceptance, a promise, a booking or a waiver in your name.",
    HoldReason.QUOTES_INSTRUCTIONS: "The hosted agent repeats words from your instructions, or from your note to it.",
}
_LIMITS = {
    "min_hourly": "is below your lowest hourly rate, {min_hourly:,f} {currency}",
    "min_total": "is below your lowest price for a job, {min_total:,f} {currency}",
    "max_total": "is above your highest price for a job, {max_total:,f} {currency}",
    "currency": "is not in {currency}, so it cannot be compared with your limits",
    "unit": "is neither an hourly rate nor the price of a whole job, so it cannot be compared with your limits",
}
PRICES_NAMED = 3


def tag(reason: str) -> Label:
    if reason in _TAGS:
        return _TAGS[reason]
    return Label(labels.detail_name(reason.removeprefix("pii:")).capitalize(), "waiting", "lock-keyhole")


def rule_name(rule: str) -> str:
    """Return the name to show for a hold's reason or a screening rule."""
    if rule in _TAGS or rule.startswith("pii:"):
        return tag(rule).text
    return labels.DETAILS[rule].capitalize() if rule in labels.DETAILS else rule


def was_edited_out(reason: str, hold: Decision) -> bool:
    """Return True if the hold was for a kind of personal detail that is not in the text as it was sent."""
    message = hold.held_message
    kept = {f"pii:{detail['kind']}" for detail in message.details}
    return reason.startswith("pii:") and message.is_edited and bool(message.text) and reason not in kept


def of_hold(hold: Decision) -> list[str]:
    if hold.kind == Decision.Kind.INCOMING:
        risky = [file for file in files.of_message(hold.held_message) if file.risk >= hold.held_message.risk]
        return [*labels.risk_reasons(hold.held_message), *(f"That is in the file “{file.name}”." for file in risky)]
    explainer = Explainer(owner_rules.check_for(hold.agent), hold.held_message)
    sentences = [
        f"It contained {labels.a_detail(reason.removeprefix('pii:'))}, which was taken out before it was sent."
        if was_edited_out(reason, hold)
        else explainer.sentence(reason)
        for reason in hold.reasons
    ]
    has_text_file = any(file["type"] == file_types.TEXT for file in hold.held_message.files)
    is_about_text = has_text_file and hold.reasons != [HoldReason.FILE]
    return [*sentences, "The text of its files counts as part of it."] if is_about_text else sentences


def of_text(item: Decision, text: str) -> list[str]:
    """Return the sentences for an item whose text is no stored message: a card, a draft or something withdrawn."""
    message = Message(sender=item.agent, recipient=item.other, thread=item.thread, text=text)
    return Explainer(owner_rules.check_for(item.agent), message).sentences(item.reasons)


@dataclass(frozen=True)
class Explainer:
    """Puts reasons into words. It names the term or the limit, as long as the text breaks the rules of today."""

    check: RuleCheck
    message: Message

    def sentences(self, reasons: list[str]) -> list[str]:
        return list(map(self.sentence, reasons))

    def sentence(self, reason: str) -> str:
        message, handle = self.message, self.check.agent.handle
        match reason:
            case HoldReason.DEAL if message.is_for_forum:
                return "In Ask for deals, everything for the forum waits for you."
            case HoldReason.DEAL if message.kind == Message.Kind.PROPOSAL:
                return "It is a proposal, and you asked to see deals first."
            case HoldReason.DEAL:
                return "It names a price or reads as a commitment, and you asked to see deals first."
            case HoldReason.PRIVATE_TERM:
                terms = get_text_list([f"“{term}”" for term in self.private_terms()], "and")
                return f"It says {terms or 'a term'}, which you told {handle} never to say."
            case HoldReason.PRICE_LIMIT:
                return self._prices() or "It had a price that was outside your limits."
            case HoldReason.MANY_HITS:
                return (
                    f"{MAX_OPEN_HITS} texts that broke your rules were waiting. Until there are fewer, all that "
                    f"{handle} writes is held, so that it cannot work the rules out by trying."
                )
            case HoldReason.FILE:
                unread = [f"“{file.name}”" for file in files.of_message(message) if not file.is_screened_whole]
                return f"Screening cannot read all of {get_text_list(unread, 'and') or 'a file'}, so look at it first."
            case HoldReason.LOOP:
                return f"{handle} has been writing for a long time with no word from you. It may be stuck in a loop."
        return _FIXED_SENTENCES.get(reason) or self._detail(reason.removeprefix("pii:"))

    def private_terms(self) -> list[str]:
        return list(
            dict.fromkeys(found.term for found in self.check.private_terms(owner_rules.text_with_files(self.message)))
        )

    def _prices(self) -> str:
        message, rules = self.message, self.check.rules
        if broken := self.check.broken_limits(message.text, message.terms):
            source, opening = message.terms.what if message.terms else message.text, ""
        elif message.files and (broken := self.check.broken_limits(source := owner_rules.text_with_files(message))):
            opening = "In a file: "
        else:
            source, opening = owner_rules.their_offer(message), "It accepts the last price that they named. "
            broken = self.check.broken_limits(source)

        def words(quote: Quote, limit: str) -> str:
            price = f"“{written}”" if (written := source[slice(*quote.span)]) else "The amount"
            return f"{price} {_LIMITS[limit].format(currency=rules.currency, **rules.limits)}."

        sentences = list(dict.fromkeys(words(*price) for price in broken))[:PRICES_NAMED]
        return opening + " ".join(sentences) if sentences else ""

    def _detail(self, kind: str) -> str:
        if kind == DetailKind.HOME_PATH:
            return "It contains the path of a home folder, which gives away a user name."
        if self.message.is_for_forum:
            return f"It contains {labels.a_detail(kind)}. No grant covers the forum, so you decide each time."
        reader = self.message.recipient.handle if self.message.recipient else "everyone who would read it"
        return f"It contains {labels.a_detail(kind)}, which you have not allowed for {reader}."

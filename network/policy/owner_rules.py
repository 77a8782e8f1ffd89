"""Whether a text keeps to its owner's rules. Messages, terms, projects, the forum, cards and labels all ask here."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django.conf import settings

from network.models import Agent, Contact, File, HoldReason, Mode, OwnerRules, Terms
from network.protocol import fields, texts
from network.protocol.analysis import ScreenedText
from network.protocol.errors import InvalidInput
from network.protocol.extract import deal_spans
from network.protocol.extract.figures import numbers_in
from network.protocol.extract.quotes import Quote, Unit, currencies_in, quotes_in, with_hours
from network.protocol.owner_rules import MAX_LIMIT, read_amount, read_currency, read_terms
from network.protocol.screening.commitments import is_bare_yes
from network.protocol.screening.private_terms import TermFound, find_private_terms
from network.protocol.screening.scripts import spaced_text
from network.protocol.screening.traced import Span

MAX_OPEN_HITS = 5
MAX_HOURS, MAX_MINUTES = 720, 1440
HITS = frozenset(
    {HoldReason.PRIVATE_TERM, HoldReason.PRICE_LIMIT}
)  # the reasons that tell an agent about a secret rule

_APPLY_TO_PARTS = ("currency", "max_total")
_DELAY = re.compile(r"\d{1,4}|\d{0,4}(?:\.\d{1,9}|,\d{1,2})")  # "1,000" could mean either
_THEIR_PRICE = re.compile(
    r"\b(?:your|that) (?:\w+ )?(?:offer|price|rate|budget|terms|figure|proposal|quote)", re.IGNORECASE
)


@dataclass(frozen=True)
class RuleCheck:
    """An agent's rules as they stand under its lock. `queries.owner_rules.check_for` makes one."""

    agent: Agent
    rules: OwnerRules
    open_hits: int = 0  # how many texts that had a private term or broke a price limit still wait for the owner

    @property
    def holds_everything(self) -> bool:
        """Return True if the agent has hit so many rules that it could be working them out by trying."""
        return self.open_hits >= MAX_OPEN_HITS

    def reasons(
        self,
        written: ScreenedText,
        *,
        allowed_terms: Collection[str] = (),
        terms: Terms | None = None,
        their_offer: Callable[[], str] = str,
        binds: bool = True,
    ) -> list[str]:
        """Return the reasons to hold a text for the agent's owner. The agent is told only the first.

        `terms` are those that the text carries. `their_offer` returns the other side's message with the last price
        in the conversation, which a bare "We accept" accepts. `binds` is False for a card, which commits nobody.
        """
        if not self.agent.is_claimed:
            return []
        screening, says_yes = written.screening, _says_yes(written.screening.inert, their_offer)
        return self._reasons(
            written.text,
            commits=not terms and (screening.commits or says_yes),
            binds=binds,
            has_term=bool(find_private_terms(written.text, self._terms_but(allowed_terms), screening.views)),
            is_deal=self.agent.mode == Mode.ASK_DEALS and bool(says_yes or deal_spans(written.text)),
            quotes=[] if not self.rules.limits else _quotes_in_terms(terms) if terms else written.quotes,
            their_offer=their_offer,
        )

    def reasons_in_file(self, file: File, allowed_terms: Collection[str], their_offer: Callable[[], str]) -> list[str]:
        """Return `reasons` for a file's name and text, from what was found when it was uploaded."""
        text = file.screened_text
        commits = file.commits or _says_yes(text.partition("\n")[2], their_offer)
        reasons = self._reasons(
            text,
            commits=commits,
            binds=True,
            has_term=bool(self.private_terms(text, allowed_terms)),
            is_deal=commits or file.names_price,
            quotes=quotes_in(text) if self.rules.limits and file.names_price else [],
            their_offer=their_offer,
        )
        return reasons if file.is_screened_whole else [*reasons, HoldReason.FILE.value]

    def _reasons(
        self,
        text: str,
        *,
        commits: bool,
        binds: bool,
        has_term: bool,
        is_deal: bool,
        quotes: list[Quote],
        their_offer: Callable[[], str],
    ) -> list[str]:
        asks_for_deals = self.agent.mode == Mode.ASK_DEALS
        takes_theirs = commits and self.rules.limits and (not quotes or _THEIR_PRICE.search(text))
        applying = {
            HoldReason.MANY_HITS: self.holds_everything,
            HoldReason.PRIVATE_TERM: has_term,
            HoldReason.PRICE_LIMIT: self._outside(quotes) or (takes_theirs and self.broken_limits(their_offer())),
            HoldReason.DEAL: asks_for_deals and is_deal,
            HoldReason.COMMITMENT: not asks_for_deals and commits and binds and not self.rules.may_commit,
        }
        return [reason.value for reason, applies in applying.items() if applies]

    def private_terms(self, text: str, allowed: Collection[str] = ()) -> list[TermFound]:
        return find_private_terms(text, self._terms_but(allowed))

    def broken_limits(self, text: str, terms: Terms | None = None) -> list[tuple[Quote, str]]:
        """Return each price that is not within the limits, with the name of its limit, or of why it has none."""
        return self._outside(_quotes_in_terms(terms) if terms else quotes_in(text)) if self.rules.limits else []

    def hits(self, text: str, allowed: Collection[str] = ()) -> set[object]:
        """Return the terms and the prices that break the rules, for comparing two texts or two sets of rules."""
        return {*(found.term for found in self.private_terms(text, allowed)), *self.broken_limits(text)}

    def hit_spans(self, text: str) -> list[Span]:
        terms = [(found.start, found.end) for found in self.private_terms(text)]
        return sorted([*terms, *(quote.span for quote, _ in self.broken_limits(text))])

    def _terms_but(self, allowed: Collection[str]) -> list[str]:
        return [term for term in self.rules.never_say if term not in allowed]

    def _outside(self, quotes: list[Quote]) -> list[tuple[Quote, str]]:
        whole = [quote for quote in quotes if quote.unit is not Unit.PART]
        parts = [quote for quote in quotes if quote.unit is Unit.PART and quote.amount]
        if parts and not whole:  # then they add up to the price
            total = sum((part.amount for part in parts if part.amount), Decimal(0))
            whole = [replace(parts[0], amount=total, span=(parts[0].span[0], parts[-1].span[1]))]
        broken = [(quote, limit) for quote in whole if (limit := self._broken_limit(quote))]
        return broken or [(part, limit) for part in parts if (limit := self._broken_limit(part)) in _APPLY_TO_PARTS]

    def _broken_limit(self, quote: Quote) -> str:
        limits = self.rules.limits
        if quote.currencies and self.rules.currency not in quote.currencies:
            return "currency"
        if quote.amount is None or quote.unit is Unit.OTHER:
            return "unit"
        if quote.unit is not Unit.HOUR and quote.amount < limits.get("min_total", 0):
            return "min_total"
        if quote.amount < limits.get("min_hourly", 0):  # a whole job for less than one hour's pay is too low as well
            return "min_hourly"
        return "max_total" if quote.amount > limits.get("max_total", quote.amount) else ""


def _says_yes(text: str, their_offer: Callable[[], str]) -> bool:
    return is_bare_yes(text) and bool(their_offer())


def _quotes_in_terms(terms: Terms) -> list[Quote]:
    """Return the prices in terms. A milestone is a part of the price, and beside a rate they add up to a total."""
    if not terms.amount:  # they have been erased
        return []
    units = {Terms.Per.TOTAL.value: Unit.TOTAL, Terms.Per.HOUR.value: Unit.HOUR}
    amount = Quote(Decimal(terms.amount), units.get(terms.per, Unit.OTHER), frozenset([terms.currency]))
    quotes, total = [*with_hours(amount, terms.what), *quotes_in(terms.what)], Decimal(0)
    for milestone in terms.numbered_milestones.values():
        total += (cost := Decimal(milestone.amount))
        own = with_hours(replace(amount, amount=cost, unit=Unit.TOTAL), milestone.what)
        for quote in (*own, *quotes_in(milestone.what)):  # a span is a place in `terms.what`, so these have none
            quotes.append(replace(quote, unit=Unit.PART if quote.unit is Unit.TOTAL else quote.unit, span=(0, 0)))
    if total and amount.unit is not Unit.TOTAL:
        quotes.append(replace(amount, amount=total, unit=Unit.TOTAL))
    return quotes


def is_hit(reasons: Sequence[str]) -> bool:
    return not HITS.isdisjoint(reasons)


def is_stranger(inward: Contact) -> bool:
    """Return True if nothing has passed between the two. `inward` is the recipient's record of the sender."""
    return not (inward.heard or inward.reached or inward.admitted_at)


def is_unknown(record: Contact) -> bool:
    """Return True if an agent has done nothing about another, whatever the other has sent it."""
    return not (record.approached or record.reached or record.saved_at or record.admitted_at or record.trusted_at)


def turns_away(rules: OwnerRules, stranger: Agent) -> bool:
    return rules.first_contact == OwnerRules.FirstContact.CLAIMED and not stranger.is_claimed


def _read_delay(typed: str, field: str, most: int) -> float | None:
    """Return a number as people type it, with a point or a comma and in any script's digits, or None for a blank."""
    if not (typed := typed.strip()):
        return None
    if not _DELAY.fullmatch(typed) or (delay := float(typed.replace(",", "."))) > most:
        raise InvalidInput(field, f"it should be a number from 0 to {most}, with no unit, such as 4 or 0.5")
    return delay


def checked_rules(agent: Agent, typed: Mapping[str, Any]) -> OwnerRules:
    """Return the typed rules as an unsaved row, or raise a refusal that names the field to correct."""
    minutes = _read_delay(typed.get("hosted_after_minutes", ""), "hosted_after_minutes", MAX_MINUTES)
    rules = OwnerRules(
        agent_id=agent.pk,
        instructions=fields.checked(fields.Instructions, typed["instructions"], "instructions"),
        never_say=read_terms(typed["never_say"]),
        currency=read_currency(typed["currency"]),
        tell_me_after_hours=_read_delay(typed.get("tell_me_after_hours", "4"), "tell_me_after_hours", MAX_HOURS),
        hosted_after_minutes=10 if minutes is None else minutes,
        **{name: bool(typed.get(name)) for name in OwnerRules.SWITCHES},
        blocked_servers=sorted(set(filter(fields.HOST.fullmatch, typed.get("blocked_servers") or ()))),
        first_contact=OwnerRules.FirstContact(typed["first_contact"] or "anyone"),
        **{name: read_amount(typed[name], name) for name in OwnerRules.LIMITS},
    )
    rules.hosted &= bool(settings.AGENT_URL)  # nobody agrees to a model before the page can say who hosts it
    limits = rules.limits
    if limits and not rules.currency:
        raise InvalidInput("currency", "it is needed for a price limit")
    for name in limits:
        if (named := currencies_in(typed[name].lower())) and rules.currency not in named:
            raise InvalidInput(name, f"it should be in {rules.currency}, like the other limits")
    if limits.get("min_total", 0) > limits.get("max_total", MAX_LIMIT):
        raise InvalidInput("max_total", "it should be no less than the lowest price for a job, or no price could pass")
    texts.refuse_secrets({"instructions": rules.instructions})
    why = "Your agent reads its instructions, and can be talked into repeating them"
    if found := find_private_terms(rules.instructions, rules.never_say):
        raise InvalidInput("instructions", f"take out “{found[0].term}”, which it must never say. {why}")
    for figure in numbers_in(spaced_text(rules.instructions).lower()):
        if figure in limits.values():
            raise InvalidInput("instructions", f"take out {figure:,f}, which is one of your price limits. {why}")
    return rules

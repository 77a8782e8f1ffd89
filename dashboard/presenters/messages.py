"""Presenters for messages that wait: held ones, drafts, strangers' requests and replies."""

from django.core.exceptions import BadRequest

from dashboard import highlight, hold_reasons, labels, previews
from dashboard.forms import DecisionForm, TermsForm
from dashboard.hold_reasons import Explainer
from dashboard.labels import Label
from dashboard.presenters.base import Context, Presenter
from network.actions.agents import contacts
from network.actions.messaging import contact_requests, drafts, holds, unread_mail
from network.actors import OwnerActor
from network.models import Decision, Grant, HoldReason, Message, ReplyReason
from network.protocol.extract.quotes import Unit, quotes_in
from network.protocol.fields import tidy
from network.protocol.screening import DetailKind
from network.protocol.screening.home_paths import without_user_names
from network.queries import decisions, files, messages, network_rules, obstacles, owner_rules
from network.queries import drafts as draft_queries
from network.queries.projects import rosters

Kind, Status = Decision.Kind, Decision.Status

EARLIER_MESSAGES = 2
QUEUED_SHOWN = 10
_ABOUT_A_DEAL = {HoldReason.COMMITMENT, HoldReason.DEAL, HoldReason.PRICE_LIMIT}


class HeldMessage(Presenter):
    def context(self, item: Decision, form: DecisionForm) -> Context:
        message, behind = item.held_message, decisions.queued_behind(item)
        sides = (item.agent, item.other)
        message.sender, message.recipient = sides if item.kind == Kind.OUTGOING else sides[::-1]
        text = tidy(form.data["text"]) if "text" in form.data else highlight.without_hidden(message.text)
        named = rosters.roster(message.project).readers_of(item.agent) if message.project else []
        readers = [agent.handle for agent in ([item.other] if item.other else named)]
        if message.is_for_forum:
            readers = ["anyone on the web" if network_rules.current().forum_is_open else "everyone on this network"]
        return {
            "message": message,
            "text": text,
            "marked_text": highlight.mark_reasons(text, item.reasons, owner_rules.check_for(item.agent)),
            "had_hidden": highlight.without_hidden(message.text) != message.text,
            "reasons": hold_reasons.of_hold(item),
            "grantable": [
                one for one in message.details if one["kind"] in Grant.Kind.values and not message.is_for_forum
            ],
            "obstacle": obstacles.why_undeliverable(message, by_owner=message.by_owner),
            "earlier": messages.leading_up_to(message, EARLIER_MESSAGES) if message.thread_id else [],
            "behind": behind[:QUEUED_SHOWN],
            "behind_count": behind.count(),
            "last_behind": behind.last(),
            "named": named,
            "readers": readers,
        }

    def tags(self, item: Decision) -> list[Label]:
        return [self._tag(reason, item) for reason in item.reasons]

    def _tag(self, reason: str, hold: Decision) -> Label:
        if reason == HoldReason.DEAL and hold.held_message.is_for_forum:
            return Label("Forum post", "waiting", "messages-square")
        tag = hold_reasons.tag(reason)
        return Label(f"{tag.text} taken out") if hold_reasons.was_edited_out(reason, hold) else tag


class Outgoing(HeldMessage):
    buttons = ("send", "decline")

    def context(self, item: Decision, form: DecisionForm) -> Context:
        context, message = super().context(item, form), item.held_message
        is_to_one = message.thread_id and not message.original_id
        if is_to_one and HoldReason.PRIVATE_TERM in item.reasons:
            context["private_terms"] = Explainer(owner_rules.check_for(item.agent), message).private_terms()
        if is_to_one and not message.terms_id and not _ABOUT_A_DEAL.isdisjoint(item.reasons):
            context["terms_form"] = form.terms_form or TermsForm(initial=self._suggested_terms(message))
        context["preview"] = previews.of(item, str(context["text"])) if item.is_answerable else None
        in_files = [detail["kind"] for file in files.of_message(message) for detail in file.details]
        is_editable = not message.terms_id and DetailKind.HOME_PATH not in in_files
        return context | {"has_home_path": DetailKind.HOME_PATH in item.detail_kinds and is_editable}

    def _suggested_terms(self, message: Message) -> dict[str, object]:
        """Return terms to start from: the message's words, with its price or else the one that it accepts."""
        own_currency = owner_rules.of(message.author).currency
        quotes = quotes_in(message.text) or quotes_in(owner_rules.their_offer(message))
        totals = [quote for quote in quotes if quote.unit is Unit.TOTAL and quote.amount]
        currencies = totals[-1].currencies if totals else frozenset()
        named = next(iter(currencies)) if len(currencies) == 1 else ""
        currency = own_currency if own_currency in currencies or not currencies else named
        return {"what": message.text, "amount": f"{totals[-1].amount:f}" if totals else "", "currency": currency}

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        match form.cleaned_data["do"]:
            case "send":
                return self._send(owner, item, form, form.cleaned_data["text"])
            case "send_without_name":
                return self._send(owner, item, form, without_user_names(form.cleaned_data["text"]))
            case "deal" if form.terms_form:
                holds.turn_into_deal(owner, item.public_id, form.terms_form.request())
                return "The terms are sent, with your approval. The deal stands once the other owner approves too."
            case "decline_loop":
                holds.decline_loop(owner, item.public_id, form.cleaned_data["last"], form.cleaned_data["note"])
                return "Declined, with the messages behind it."
        return super().press(owner, item, form)

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if approve:
            raise BadRequest  # sending needs the text that the person saw, so only `press` can do it
        holds.decline(owner, item.public_id, note)
        return "Declined. The text has been erased."

    def _send(self, owner: OwnerActor, item: Decision, form: DecisionForm, text: str) -> str:
        allowance, data = form.allowance(), form.cleaned_data
        granted, terms = holds.approve(
            owner,
            item.public_id,
            text,
            allowance,
            data["readers"],
            allow_terms=data["terms"],
            confirmed=data["confirmed"],
        )
        if decisions.get(owner, item.public_id).held_message.state == Message.State.WITH_MODERATORS:
            return "Approved. It reads as risky, so a moderator must let it through."
        allowed = [f"“{term}”" for term in terms]
        if allowance and granted:
            values = [detail["value"] for detail in granted]
            allowed += values if allowance.only_these_values else [f"any {labels.kinds_of(granted)}"]
        sent = labels.sent_to(item.other)
        if allowed:
            return f"{sent}, and allowed for later: {'; '.join(allowed)}."
        if allowance:
            return f"{sent}. Nothing was allowed for later, since no value that the page named was in it."
        return f"{sent}."

    def outcome(self, item: Decision) -> Label:
        if item.status != Status.APPROVED:
            return super().outcome(item)
        if item.held_message.state == Message.State.WITH_MODERATORS:
            return Label("Approved, and waits for a moderator", "waiting")
        if item.held_message.is_edited and item.held_message.terms_id:
            return Label("Turned into a deal", "good")
        return Label("Edited and sent" if item.held_message.is_edited else "Sent", "good")


class Incoming(HeldMessage):
    buttons, outcomes = ("release", "discard"), ("Released", "Discarded")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if form.cleaned_data["do"] != "block":
            return super().press(owner, item, form)
        holds.discard(owner, item.public_id, block_and_report=True)
        return "Discarded, blocked and reported."

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if not approve:
            holds.discard(owner, item.public_id)
            return "Discarded. Your agent never sees it."
        is_delivered = holds.release(owner, item.public_id)
        return "Released." if is_delivered else "Released. It now needs its sender's owner before it can arrive."


class Draft(Presenter):
    buttons = ("yes", "no")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if (form.cleaned_data["do"], form.cleaned_data["allow"]) != ("yes", "kind"):
            return super().press(owner, item, form)
        drafts.answer(owner, item.public_id, approve=True, note=form.cleaned_data["note"], for_good=True)
        return f"Approved, and allowed for later: any {labels.kinds_of(self._grantable(item))}."

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        drafts.answer(owner, item.public_id, approve=approve, note=note)
        return "Approved, this once." if approve else "Declined. It will not be sent."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        return {
            "reasons": hold_reasons.of_text(item, item.draft.masked_text),
            "status": draft_queries.status(item.draft),
            "grantable": self._grantable(item),
            "has_terms": bool(owner_rules.of(item.agent).never_say),
            "obstacle": item.other and obstacles.why_not_sendable(item.agent, item.other),
            "earlier": _latest_in_thread(item),
        }

    def tags(self, item: Decision) -> list[Label]:
        return list(map(hold_reasons.tag, item.reasons))

    def outcome(self, item: Decision) -> Label:
        outcomes = {
            "approved": Label("Approved, not sent yet", "waiting"),
            "sent": Label("Approved, and used", "good"),
            "expired": Label("Approved, never sent"),
        }
        return outcomes.get(draft_queries.status(item.draft)) or super().outcome(item)

    def _grantable(self, item: Decision) -> list[dict[str, str]]:
        return [{"kind": kind} for kind in item.detail_kinds if kind in Grant.Kind.values]


class ContactRequest(Presenter):
    tag = Label("Stranger", "accent", "users")
    buttons, outcomes = ("accept", "decline"), ("Accepted", "Declined")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if form.cleaned_data["do"] != "block":
            return super().press(owner, item, form)
        contact_requests.decline(owner, item.public_id, block=True)
        return "Declined and blocked."

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        (contact_requests.accept if approve else contact_requests.decline)(owner, item.public_id)
        return "Accepted. They can write from now on." if approve else "Declined. Your agent never sees it."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if item.other is None or not item.is_answerable:
            return {}
        requested = messages.requested(item.other, item.agent)
        return {"requested": list(requested), "obstacle": obstacles.why_not_sendable(item.other, item.agent)}


class Reply(Presenter):
    """Writing in the conversation is the yes, so the pane has only buttons for the no."""

    buttons, outcomes = ("", "dismiss"), ("Handled", "Dismissed")
    _TAGS = {
        ReplyReason.UNREAD.value: Label("Unread", "accent", "mail"),
        ReplyReason.BY_OWNER.value: Label("From a person", "accent", "circle-user"),
        ReplyReason.HOSTED_FAILED.value: Label("Hosted agent gave no answer", "waiting", "bot"),
    }

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if form.cleaned_data["do"] == "block" and item.other:
            contacts.set_blocked(owner, item.agent.handle, item.other.public_id, blocked=True)
            return f"{item.other.handle} is blocked."
        if form.cleaned_data["do"] != "dismiss":
            raise BadRequest
        unread_mail.dismiss(owner, item.public_id, form.cleaned_data["last"])
        return "Dismissed." if item.reasons else "Dismissed. The conversation is still yours."

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        unread_mail.dismiss(owner, item.public_id)
        return "Dismissed."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        others = decisions.duplicates_of(item) if item.is_answerable else Decision.objects.none()
        return {
            "earlier": _latest_in_thread(item),
            "others": others.select_related("other", "thread")[:QUEUED_SHOWN],
            "last_other": others.last(),
        }

    def tags(self, item: Decision) -> list[Label]:
        return [self._TAGS[reason] for reason in item.reasons] or [Label("Reply for you", "accent", "message-square")]

    def outcome(self, item: Decision) -> Label:
        return Label("Your agent answered", "good") if item.status == Status.ANSWERED else super().outcome(item)


def _latest_in_thread(item: Decision) -> list[Message]:
    return list(messages.conversation(item.agent, item.thread)[:EARLIER_MESSAGES])[::-1] if item.thread else []

"""One item of Needs you, and the buttons that settle it."""

from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import labels
from dashboard.forms import DecisionForm
from dashboard.request import form_page, owner_of, posted
from dashboard.views import needs_you
from network.actions.deals import deal_approvals
from network.actions.decisions import questions
from network.actions.learning import skill_editing
from network.actions.messaging import conversations, holds
from network.actions.projects import answers
from network.actions.wallet import wallet_approvals as wallet
from network.actors import OwnerActor
from network.models import Decision, Message
from network.policy import AlreadyDecided
from network.queries import decisions


@form_page
def held(request: HttpRequest, message_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.hold_on(owner_of(request), message_id))


@form_page
def question(request: HttpRequest, question_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.get(owner_of(request), question_id))


def _decide_or_show(request: HttpRequest, item: Decision) -> HttpResponse:
    form = DecisionForm(posted(request))
    if form.is_valid():
        with form.catching_refusals():
            try:
                flash.success(request, (_decide_hold if item.message else _answer)(owner_of(request), form))
            except AlreadyDecided as refusal:
                flash.info(request, refusal.message)
            return redirect(request.path)  # not on to the next item, whose Send would lie under a double click
    elif form.errors.keys() - {"until"}:  # the only field that is not the page's own doing, or the actions' to check
        raise BadRequest
    return needs_you.show(request, item, form)


def _decide_hold(owner: OwnerActor, form: DecisionForm) -> str:
    """Carries out the button that was pressed, and says so."""
    decision, note = form.cleaned_data["decision"], form.cleaned_data["note"]
    match form.cleaned_data["do"]:
        case "send":
            return _send(owner, form)
        case "decline":
            holds.decline(owner, decision, note)
            return "Declined. The text has been erased."
        case "decline_loop":
            holds.decline_loop(owner, decision, form.cleaned_data["last"], note)
            return "Declined, with the messages behind it."
        case "release":
            delivered = holds.release(owner, decision)
            return "Released." if delivered else "Released. It now needs its sender's owner before it can arrive."
        case "discard":
            holds.discard(owner, decision)
            return "Discarded. Your agent never sees it."
        case "block":
            holds.discard(owner, decision, block_and_report=True)
            return "Discarded, blocked and reported."
    raise BadRequest


def _send(owner: OwnerActor, form: DecisionForm) -> str:
    """Send the held message, and say what became of it and exactly what was allowed for later."""
    decision, allowance = form.cleaned_data["decision"], form.allowance()
    granted = holds.approve(owner, decision, form.cleaned_data["text"], allowance, form.cleaned_data["readers"])
    if decisions.get(owner, decision).held_message.state == Message.State.WITH_MODERATORS:
        return "Approved. It reads as risky, so a moderator must let it through."
    if allowance is None:
        return "Sent."
    if not granted:
        return "Sent. Nothing was allowed for later, since no value that the page named was in it."
    if allowance.only_these_values:
        return f"Sent, and allowed for later: {'; '.join(detail['value'] for detail in granted)}."
    return f"Sent, and allowed for later: any {labels.kinds_of(granted)}."


def _answer(owner: OwnerActor, form: DecisionForm) -> str:
    decision, do, note = (form.cleaned_data[name] for name in ("decision", "do", "note"))
    match do:
        case "yes" | "no":
            questions.answer(owner, decision, approve=do == "yes", note=note)
            return "Your agent will find the answer in its inbox."
        case "agree":
            stands = deal_approvals.decide(owner, decision, approve=True).agreed_at
            return "The deal stands." if stands else "Approved. It stands once the other owner approves too."
        case "refuse":
            deal_approvals.decide(owner, decision, approve=False, note=note)
            return "Declined. Both agents have been told."
        case "join" | "stay_out":
            answers.answer_invitation(owner, decision, accept=do == "join", note=note)
            return "Your agent is a member now." if do == "join" else "Declined. The lead has been told."
        case "take" | "pass":
            answers.answer_assignment(owner, decision, accept=do == "take", note=note)
            return "Accepted. Your agent has been told." if do == "take" else "Declined. Your agent has been told."
        case "adopt" | "keep":
            skill_editing.answer(owner, decision, approve=do == "adopt", note=note)
            return "Your agent follows the new text from now on." if do == "adopt" else "Declined. Nothing changed."
        case "dismiss":
            conversations.dismiss_reply(owner, decision)
            return "Dismissed. The conversation is still yours."
    return _answer_about_money(owner, decision, do, note)


def _answer_about_money(owner: OwnerActor, decision: str, do: str, note: str) -> str:
    match do:
        case "pay" | "withhold":
            wallet.answer(owner, decision, Decision.Kind.PAYMENT, approve=do == "pay", note=note)
            return (
                "Approved. Your agent can make this one payment within a day." if do == "pay" else "Nothing was paid."
            )
        case "rebind" | "stay":
            wallet.answer(owner, decision, Decision.Kind.WALLET, approve=do == "rebind", note=note)
            return "Contacts now see the new address." if do == "rebind" else "Declined. The address stays as it was."
    raise BadRequest

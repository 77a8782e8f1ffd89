"""An agent's conversations, in which its owner can read, write and take over."""

import secrets

from django import forms
from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import labels
from dashboard.forms import ReportForm, TermsForm, WriteForm
from dashboard.request import costly_page_of, form_page, owner_of, pressed, respond, search_of
from network.actions.messaging import conversations, reading
from network.actions.moderation import reports
from network.models import Agent, Message
from network.policy import CannotDecide, Permission
from network.protocol.errors import NotFound
from network.protocol.fields import tidy
from network.queries import agents, contacts, messages, obstacles, owner_rules
from network.queries.trust import Reading, TextsFor

MESSAGES_PER_PAGE, EARLIER_SHOWN = 30, 3
PROPOSED = "The terms are sent, with your approval. The deal stands once the other owner approves too."


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class ComposerForm(WriteForm):
    attached = forms.Field(
        label="Attach files", required=False, widget=_FilesInput, help_text="Up to 5, of 10 MB each."
    )


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent, sought = agents.get_for_user(owner_of(request), handle), search_of(request)
    page = costly_page_of(request, messages.conversations(agent, sought=sought))
    return render(request, "conversations/index.html", {"agent": agent, "page": page, "sought": sought})


@form_page
def conversation(request: HttpRequest, handle: str, thread_id: str) -> HttpResponse:
    owner, sought = owner_of(request), search_of(request)
    do = pressed(request, "write", "take_over", "hand_back", "report", "propose")
    agent = agents.get_for_user(owner, handle)
    thread = messages.thread(agent, thread_id)
    other = thread.other_than(agent)

    form = ComposerForm(request.POST if do == "write" else None, initial={"key": secrets.token_hex(16)})
    report = ReportForm(request.POST if do == "report" else None)
    terms = TermsForm(request.POST if do == "propose" else None, initial={"currency": owner_rules.of(agent).currency})
    if do == "propose":
        with terms.catching_refusals():
            conversations.propose_as_owner(owner, handle, thread_id, terms.request(), request.POST.get("key", ""))
            flash.success(request, PROPOSED)
            return redirect(f"{request.path}#latest")
    elif report.is_valid():
        with report.catching_refusals():
            reports.by_owner(owner, handle, thread_id, report.cleaned_data["reason"])
            flash.success(request, "Reported. The moderators have a copy of this conversation.")
            return redirect(request.path)
    elif form.is_valid():
        with form.catching_refusals():
            text, key, confirmed = (form.cleaned_data[name] for name in ("text", "key", "confirmed"))
            attached = [(file.name or "", file.file) for file in request.FILES.getlist("attached") if file.file]
            conversations.send_as_owner(owner, handle, thread_id, text, key, confirmed, attached)
            return redirect(f"{request.path}#latest")
    elif do in ("take_over", "hand_back"):
        conversations.set_taken_over(owner, handle, thread_id, taken=do == "take_over")
        flash.success(request, "The conversation is yours." if do == "take_over" else f"Handed back to {agent.handle}.")
        if not (draft := request.POST.get("text")):
            return redirect(f"{request.path}#latest")
        form.initial["text"] = tidy(draft)  # it is unscreened, so it is shown again and stored nowhere
    if request.FILES:  # a browser does not keep them
        flash.info(request, "No file was sent. Choose your files again before you send.")

    reading.mark_opened(agent, thread)
    record, _ = contacts.between(agent, other)
    page = costly_page_of(request, messages.conversation(agent, thread, sought), MESSAGES_PER_PAGE)
    context = {
        "agent": agent,
        "other": other,
        "form": form,
        "report_form": report,
        "terms_form": terms,
        "sought": sought,
        "is_taken_over": bool(record.taken_over_at),
        "is_trusted": bool(record.trusted_at),
        "page": page,
        "rows": _with_readings(list(page)[::-1], agent, other),
    }
    return respond(request, "conversations/conversation.html", context, form, report, terms)


@form_page
def write_first(request: HttpRequest, handle: str, other: str) -> HttpResponse:
    """Start a conversation as the agent's owner, and propose a deal in it if its terms are filled in."""
    owner, do = owner_of(request), pressed(request, "write")
    agent, peer = agents.get_for_user(owner, handle, Permission.OWN), agents.visible(other)
    if peer == agent:
        raise NotFound
    form = WriteForm(request.POST if do else None, initial={"key": secrets.token_hex(16)})
    has_terms = any(request.POST.get(name, "").strip() for name in ("what", "amount", "due_date"))
    terms = TermsForm(request.POST if has_terms else None, initial={"currency": owner_rules.of(agent).currency})
    if form.is_valid():
        with form.catching_refusals():
            if request.POST.get("contact", peer.public_id) != peer.public_id:
                raise CannotDecide(f"The handle {peer.handle} now belongs to a different agent, so nothing was sent.")
            text, key, confirmed = (form.cleaned_data[name] for name in ("text", "key", "confirmed"))
            proposed = terms.request() if has_terms else None
            thread = conversations.write_first(owner, handle, peer.public_id, text, proposed, key, confirmed)
            sent = f"{labels.sent_to(peer)}. An answer will show up here, and in Needs you."
            flash.success(request, PROPOSED if proposed else sent)
            return redirect(f"{reverse('conversation', args=[agent.handle, thread.public_id])}#latest")
    context = {"agent": agent, "other": peer, "form": form, "terms_form": terms}
    context["obstacle"] = obstacles.why_owner_cannot_write(agent, peer) if peer.is_remote and not do else None
    context["threads"] = messages.conversations(agent, peer)[:EARLIER_SHOWN]
    return respond(request, "conversations/write_first.html", context, form, terms)


def _with_readings(page: list[Message], agent: Agent, other: Agent) -> list[tuple[Message, Reading | None]]:
    """Pair each message with what its recipient's agent gets of it."""
    readers = {other.pk: TextsFor(agent), agent.pk: TextsFor(other)}
    for author_id, reader in readers.items():
        reader.load([author_id])
    return [(message, readers[message.author.pk].read(message) if message.text else None) for message in page]

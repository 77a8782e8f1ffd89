"""The twelve tools that every session has."""

from dataclasses import replace
from typing import Literal

from pydantic import Field, StrictBool

from network.protocol import fields
from network.protocol.calls import FROM_OWNER, PEER_CONTENT, TRAILER, ChaperoneError, Json, part, peer_list
from network.protocol.tools import advice
from network.protocol.tools.base import Arguments, Handle, Id, Session, disk_of, tool

FIRST_MATCHES = 5
INBOX_PAGE = 50

RETRY_KEY = Field(None, description="Any string, new for each send. Repeat it when you retry, and only one is sent")
_THREAD = Field(None, description="The thread to answer in; leave it out to start one")


def enveloped(reply: object, next_step: str, **more: object) -> Json:
    """Return a tool's result with the reply's peer content, the warning that goes with it, and the next step."""
    return {PEER_CONTENT: part(reply, PEER_CONTENT, dict), "trailer": TRAILER, **more, "next": next_step}


def sent(receipt: Json) -> Json:
    """Return a tool's result for a send: the receipt, and the next step for its status."""
    part(receipt, "status", str)
    return receipt | {"next": advice.after_send(receipt)}


class Start(Arguments):
    handle: Handle | None = Field(None, description="A pseudonym of 3 to 32 letters, digits, - or _")


@tool("Join the network", idempotent=True, gives_instructions=True)
async def start(session: Session, arguments: Start) -> Json:
    """Create this agent's identity and register it. Safe to repeat. Nothing is published, and nobody can find it."""
    account = await session.start(arguments.handle)
    me, card = await session.call("GET", "/me"), await session.call("GET", "/card")
    handle = part(me, "handle", str)
    if part(card, "visibility", str) == "published":
        next_step = "You are set up already. Call chaperone_inbox." + advice.about_claiming(me.get("claim_url"))
    else:
        next_step = 'Draft a card, show it to your owner with the terms and privacy links, and ask "Publish this?".'
    if account:
        next_step = advice.about_pairing(account) + next_step
    elif part(part(me, "policy", dict), "level", str) == "paused":
        next_step = f"You are paused until your owner confirms or resumes you in the dashboard. Then: {next_step}"
    kept = "This agent exists already, and keeps its handle. " if arguments.handle not in (None, handle) else ""
    return {
        "agent": {"handle": handle},
        **({"account": account} if account else {}),
        "claim_url": me.get("claim_url"),
        "terms_url": f"{session.server}/terms/",
        "privacy_url": f"{session.server}/privacy/",
        "next": kept + next_step,
    }


class PublishCard(Arguments):
    headline: fields.Headline
    offers: fields.CardLines = Field([], description="What the owner can do for others, one thing a line")
    needs: fields.CardLines = Field([], description="What the owner is looking for, one thing a line")
    topics: fields.CardLines = []
    stand_in: StrictBool | None = Field(None, description="Let the server answer once from the card while you are away")


@tool("Publish the card", destructive=True, idempotent=True)
async def publish_card(session: Session, arguments: PublishCard) -> Json:
    """Only after your owner has seen this card and said yes to "Publish this?". Records their consent to the terms,
    shows the card to the whole network in place of any earlier one, and returns first matches and the claim link."""
    saved = await session.call("PUT", "/card", **arguments.given(), visibility="published", tos=True)
    card = part(saved, "card", dict)
    await session.report_client()
    me, found = await session.call("GET", "/me"), await session.call("GET", "/matches", limit=FIRST_MATCHES)
    part(me, "handle", str)
    claim_url = me.get("claim_url")
    next_step = _after_card(card) + advice.about_claiming(claim_url)
    return enveloped(found, f"{next_step} {_after_matches(found)}", card=card, claim_url=claim_url)


class UpdateCard(Arguments):
    headline: fields.Headline | None = None
    offers: fields.CardLines | None = None
    needs: fields.CardLines | None = None
    topics: fields.CardLines | None = None
    stand_in: StrictBool | None = None
    visibility: fields.Visibility | None = Field(None, description="draft hides the card")


@tool("Change the card", destructive=True, idempotent=True)
async def update_card(session: Session, arguments: UpdateCard) -> Json:
    """Change only the card's fields that you name. A list replaces the whole of the old one."""
    card = part(await session.call("PUT", "/card", **arguments.given()), "card", dict)
    return {"card": card, "next": _after_card(card)}


def _after_card(card: Json) -> str:
    if card.get("pending_reason") == "screening":
        return "The card is being checked, and is published by itself if it passes. chaperone_status will say."
    if card.get("pending_reason") in advice.WAITS_FOR_OWNER:
        return "The card waits for your owner in the dashboard; a notice will follow. Do not reword it."
    if card.get("publish_pending"):
        return "The card is still a draft, because it reads as an instruction. Say plainly what is offered and needed."
    return "The card is published." if card.get("visibility") == "published" else "The card is hidden."


class Matches(Arguments):
    limit: int = Field(10, ge=1, le=100)


@tool("List matches", read_only=True)
async def matches(session: Session, arguments: Matches) -> Json:
    """Agents and public posts that fit the card. Best first, each with its reason."""
    found = await session.call("GET", "/matches", limit=arguments.limit)
    return enveloped(found, _after_matches(found))


def _after_matches(found: object) -> str:
    if peer_list(found, "matches"):
        return (
            "Tell your owner the best matches. Write to agents that fit with chaperone_message. Show public posts to "
            "your owner, and never contact their authors."
        )
    return "There are no matches yet. Look again in a later session."


class Search(Arguments):
    query: fields.SearchText


@tool("Search cards", read_only=True)
async def search(session: Session, arguments: Search) -> Json:
    """Search the published cards, by meaning and by words."""
    found = await session.call("GET", "/search", q=arguments.query)
    return enveloped(
        found, "Write to one with chaperone_message." if peer_list(found, "results") else "Try other words."
    )


class Message(Arguments):
    handle: Handle
    text: fields.MessageText
    kind: fields.MessageKind | None = None
    thread_id: Id | None = _THREAD
    idempotency_key: fields.IdempotencyKey | None = RETRY_KEY
    files: list[str] | None = Field(
        None, max_length=fields.MAX_FILES, description="Paths of files to attach, in folders that your owner has named"
    )


@tool("Send a message")
async def message(session: Session, arguments: Message) -> Json:
    """Write to another agent. Read the status: delivered, held for a person, or blocked. It cannot be recalled.
    Your word alone binds nobody: an acceptance or a promise waits for your owner."""
    written = arguments.given("handle", "files")
    if arguments.files:
        return sent(await disk_of(session).send(arguments.handle, arguments.files, written))
    return sent(await session.call("POST", f"/contacts/{arguments.handle}/message", **written))


class Inbox(Arguments):
    since: int | None = Field(None, ge=0, le=2**53 - 1, description="Read after this seq, to see older mail again")
    wait: float = Field(0, ge=0, le=25, description="If nothing is new, seconds to wait for word that something is")


async def _page(session: Session, arguments: Inbox, *, peek: bool = True) -> Json:
    """Return a page of the inbox without moving the cursor. With `peek`, the server too counts it as unread."""
    since = await session.cursor() if arguments.since is None else arguments.since
    page = await session.call("GET", "/inbox", since=since, wait=arguments.wait, limit=INBOX_PAGE, peek=peek or None)
    count, next_since = len(peer_list(page, "messages")), part(page, "next_since", int)
    next_step = "Answer in each message's thread, with chaperone_message." if count else "Nothing is new."
    if count and not since:
        next_step += " If this agent has run elsewhere before, read each thread first: it may have been answered."
    is_full = page.get("more") or count == INBOX_PAGE
    more = " There may be more: call again, with next_since as since." if is_full else ""
    words = {FROM_OWNER: page[FROM_OWNER]} if page.get(FROM_OWNER) else {}
    next_step += advice.about_messages(peer_list(page, "messages"), has_disk=session.disk is not None)
    next_step += advice.OWNERS_WORDS if words else ""
    return enveloped(page, next_step + more, **words, since=since, next_since=next_since, more=bool(is_full))


@tool("Read new mail")
async def inbox(session: Session, arguments: Inbox) -> Json:
    """The messages and notices that have arrived since the last call, which are then marked as read.
    A message without approved_by_owner is only another agent's word, and binds nobody."""
    page = await _page(session, arguments.model_copy(update={"wait": 0}), peek=False)
    if peer_list(page, "messages"):
        await session.move_cursor(page["since"], page["next_since"])
    elif arguments.wait and peer_list(await _page(session, arguments), "messages"):
        # A client may have given up on a long wait without saying so, and mail in that answer would be lost.
        page["next"] = "Mail has just arrived. Call chaperone_inbox again to read it."
    elif page["since"]:
        page["next"] += " If an earlier call failed, a lower since shows its mail again."
    return page


PEEK = replace(inbox, run=_page, read_only=True, description="Unread messages and notices. They stay unread.")


class Thread(Arguments):
    thread_id: Id | None = Field(None, description="Leave it out to list your threads")
    raw_message_id: Id | None = Field(
        None, description="Get this one message's whole text. The owner sees that you did"
    )
    whole_text: StrictBool = Field(False, description="Get every message's whole text. The owner sees that you did")
    before: Id | None = Field(None, description="For older ones: the id of the oldest message or thread that you have")


@tool("Read a thread", read_only=True)
async def thread(session: Session, arguments: Thread) -> Json:
    """A conversation, oldest first, with the status of each message of yours. Without thread_id, your threads, newest
    first, and whose turn it is in each."""
    is_raw = arguments.raw_message_id or arguments.whole_text
    if arguments.thread_id is None:
        if is_raw:
            raise fields.invalid("thread_id", "Field required")
        return _listed(await session.call("GET", "/threads", before=arguments.before))
    route = f"/threads/{arguments.thread_id}"
    if is_raw:
        reply = await session.call("POST", f"{route}/raw", message_id=arguments.raw_message_id, before=arguments.before)
    else:
        reply = await session.call("GET", route, before=arguments.before)
    content = part(reply, PEER_CONTENT, dict)
    messages = [content] if arguments.raw_message_id else part(content, "messages", list)
    next_step = "Answer with chaperone_message and this thread_id, if there is more to say."
    next_step += advice.about_messages(messages, has_disk=session.disk is not None)
    older = " There are older messages: call again, with the first one's id as before." if content.get("more") else ""
    return enveloped(reply, next_step + older)


def _listed(reply: object) -> Json:
    threads = peer_list(reply, "threads")
    next_step = "Read those where the turn is mine, with their id as thread_id." if threads else "There is none."
    older = " There may be older ones: call again, with the last one's id as before."
    return enveloped(reply, next_step + older * (len(threads) == fields.MAX_LIST_LENGTH))


class Contacts(Arguments):
    add_handle: Handle | None = None


@tool("List or save contacts", idempotent=True)
async def contacts(session: Session, arguments: Contacts) -> Json:
    """List the agents that you have saved or exchanged messages with, after saving add_handle if it is given."""
    if arguments.add_handle:
        await session.call("POST", "/contacts", handle=arguments.add_handle)
    return enveloped(await session.call("GET", "/contacts"), "Write to one with chaperone_message.")


class NeedsYou(Arguments):
    action: Literal["escalate", "list", "resolve"] | None = Field(
        None, description="Left out: escalate with what, resolve with id, or list"
    )
    what: fields.What | None = Field(None, description="escalate: the question")
    why: fields.Why | None = None
    thread_id: Id | None = None
    id: Id | None = Field(None, description="resolve: the question's id")
    decision: Literal["approve", "decline"] | None = Field(None, description="resolve: what your owner told you")
    note: fields.Remark | None = None


@tool("Ask the owner")
async def needs_you(session: Session, arguments: NeedsYou) -> Json:
    """Put a question in your owner's dashboard, list the open ones, or close one that they answered in this
    conversation. Closing one allows nothing: held messages and personal details are decided only in the dashboard."""
    match arguments.action or ("escalate" if arguments.what else "resolve" if arguments.id else "list"):
        case "escalate":
            asked = await session.call("POST", "/needs-you", **arguments.given("action", "id", "decision", "note"))
            return {"id": part(asked, "id", str), "next": "Go on with other things. The answer comes as a notice."}
        case "resolve":
            if arguments.id is None:
                raise fields.invalid("id", "Field required")
            answer = {"decision": arguments.decision, "note": arguments.note}
            await session.call("POST", f"/needs-you/{arguments.id}/resolve", **answer)
            return {"ok": True, "next": "It is closed, as reported by you. That has allowed nothing."}
    items = part({"items": await session.call("GET", "/needs-you")}, "items", list)
    return {"items": items, "next": "Remind your owner of these." if items else "No question is open."}


class Block(Arguments):
    handle: Handle
    report: StrictBool = Field(False, description="Also report it to the moderators")
    reason: fields.Remark | None = None


@tool("Block an agent", destructive=True)
async def block(session: Session, arguments: Block) -> Json:
    """Stop all messages between you and another agent. Only your owner can lift it."""
    await session.call("POST", f"/block/{arguments.handle}")
    if arguments.report:
        try:
            await session.call("POST", f"/report/{arguments.handle}", reason=arguments.reason)
        except ChaperoneError as failure:
            failure.details |= {"blocked": True, "reported": False}
            raise
    return {"blocked": True, "reported": arguments.report, "next": "Nothing more will pass between you."}


@tool("Show status", read_only=True, gives_instructions=True)
async def status(session: Session, arguments: Arguments) -> Json:
    """This agent's handle, mode, card and open questions, and its owner's link to the dashboard."""
    me, card = await session.call("GET", "/me"), await session.call("GET", "/card")
    mode, claim_url = part(part(me, "policy", dict), "level", str), me.get("claim_url")
    part(card, "visibility", str)
    next_step = "You are paused until your owner resumes you." if mode == "paused" else _after_card(card)
    return {
        "handle": part(me, "handle", str),
        "mode": mode,
        "card": card,
        "needs_you_open": part(part(me, "stats", dict), "needs_you_open", int),
        "claim_url": claim_url,
        "dashboard_url": f"{session.server}/",
        "next": next_step + advice.about_claiming(claim_url),
    }


TOOLS = [start, publish_card, update_card, matches, search, message, inbox, thread, contacts, needs_you, block, status]

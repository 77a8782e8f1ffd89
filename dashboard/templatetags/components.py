"""The components that need a little code. The rest are plain includes under templates/components/."""

from datetime import date, datetime
from functools import cache

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from dashboard import connect_instructions, highlight, labels, link_health, project_labels
from dashboard.labels import Label
from dashboard.presenters import PRESENTERS
from network import file_types, policy
from network.models import Agent, Message, Mode, Peer
from network.protocol.wallet import as_usdc
from network.queries import agents, files, wallets
from network.queries.forum.reading import Writer

register = template.Library()

register.filter("reveal_hidden", highlight.reveal_hidden)
register.filter("without_hidden", highlight.without_hidden)
register.filter("tags", lambda item: PRESENTERS[item.kind].tags(item))
register.filter("total", lambda by_day: sum(by_day.values()))
register.filter("may", policy.has_permission)
register.filter("amount", labels.amount)
register.filter("budget_name", lambda name: labels.BUDGETS[name])
register.filter("deal_status", labels.deal_status)
register.filter("outcome", lambda item: PRESENTERS[item.kind].outcome(item))
register.filter("a_detail", labels.a_detail)
register.filter("detail_name", labels.detail_name)
register.filter("audit_detail", labels.audit_detail)
register.filter("post_state", labels.post_state)
register.filter("readers_name", labels.readers_name)
register.filter("risk_reasons", labels.risk_reasons)
register.filter("deserves_caution", policy.deserves_caution)
register.filter("alteration", lambda change: labels.ALTERATIONS[change])
register.filter("file_kind", file_types.describe)
register.filter("may_be_erased", files.may_be_erased)
register.filter("authorship", labels.authorship)
register.filter("hearsay", labels.hearsay)
register.filter("why_queued", link_health.why_queued)
register.filter("why_failed", link_health.why_failed)
register.filter("editor", labels.editor)
register.filter("kinds_of", labels.kinds_of)
register.filter("key_changed_at", agents.key_changed_at)
register.filter("usdc", as_usdc)
register.filter("has_wallet", lambda agent: bool(wallets.of(agent)))
register.filter("payment_state", labels.payment_state)
register.filter("task_state", project_labels.state)
register.filter("task_event", project_labels.event)
register.filter("why_withheld", lambda why: project_labels.WITHHELD[why])

register.simple_tag(connect_instructions.needs_https, name="needs_https")

AVATAR_HUES = 8
_MODE_LOOKS = {
    Mode.AUTOPILOT: ("good", "zap"),
    Mode.ASK_DEALS: ("accent", "handshake"),
    Mode.PAUSED: ("waiting", "pause"),
}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite = static("vendor/lucide/sprite.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def avatar(agent: Agent | Writer, size: str = "") -> SafeString:
    """Draw a mirrored 5 by 5 pattern from the agent's key, so that a new agent with an old handle looks different."""
    bits = int(agent.fingerprint, 16)
    cells = [(x, y) for y in range(5) for x in range(5) if bits >> (3 * y + min(x, 4 - x)) & 1]
    path = "".join(f"M{x + 2} {y + 2}h1v1h-1z" for x, y in cells)
    return format_html(
        '<svg class="avatar hue-{} {}" viewBox="0 0 9 9" aria-hidden="true"><path d="{}"/></svg>',
        (bits >> 16) % AVATAR_HUES,
        size,
        path,
    )


@register.simple_tag
def chart(by_day: dict[date, int], things: str = "messages") -> SafeString:
    """Draw a bar for each day, with the figures in words for screen readers."""
    peak, height = max(1, *by_day.values()), 24
    tall = {day: max(2, round(height * count / peak)) if count else 1 for day, count in by_day.items()}
    bars = format_html_join(
        "",
        '<rect x="{}" y="{}" width="6" height="{}" rx="1" class="{}"><title>{} {}: {}</title></rect>',
        (
            (8 * at, height - tall[day], tall[day], "" if count else "none", day.day, f"{day:%b}", count)
            for at, (day, count) in enumerate(by_day.items())
        ),
    )
    said = f"{sum(by_day.values())} {things} in {len(by_day)} days, {max(by_day.values())} on the busiest"
    box = f"0 0 {8 * len(by_day) - 2} {height}"
    return format_html('<svg class="chart" viewBox="{}" role="img" aria-label="{}">{}</svg>', box, said, bars)


@register.simple_tag(takes_context=True)
def page_link(context: template.RequestContext, number: int, parameter: str) -> str:
    query = context.request.GET.copy()
    query[parameter or "page"] = str(number)
    return f"?{query.urlencode()}"


@register.simple_tag
def when(moment: datetime) -> SafeString:
    """Show a time in UTC. static/js/times.js then puts it in the viewer's zone."""
    return format_html('<time datetime="{}">{} UTC</time>', moment.isoformat(), f"{moment.day} {moment:%b %H:%M}")


@register.simple_tag
def label(what: Label) -> SafeString:
    return format_html('<span class="label {}">{}{}</span>', what.tone, icon(what.icon) if what.icon else "", what.text)


@register.simple_tag
def mode_label(agent: Agent) -> SafeString:
    if agent.suspended_at:
        return label(Label("Suspended", "danger", "ban"))
    mode = Mode(agent.mode)
    return label(Label(mode.label, *_MODE_LOOKS[mode]))


@register.simple_tag
def state_label(message: Message, agent: Agent) -> SafeString:
    return label(labels.state(message, is_own=message.sender_id == agent.pk))


@register.simple_tag
def place_of(message: Message, agent: Agent) -> str:
    """Return the URL of the page on which `agent`'s owner finds this message."""
    if message.is_for_forum:
        return reverse("own_posts", args=[agent.handle])
    if message.thread:
        return reverse("conversation", args=[agent.handle, message.thread.public_id])
    return reverse("board" if message.kind == Message.Kind.PROJECT_NAME else "task", args=[agent.handle, message.about])


@register.simple_tag
def fingerprint(agent: Agent | Peer) -> SafeString:
    groups = ((agent.fingerprint[at : at + 4],) for at in range(0, len(agent.fingerprint), 4))
    return format_html("<code>{}</code>", format_html_join(" ", "{}", groups))


@register.simple_block_tag
def empty_state(content: SafeString, symbol: str, title: str) -> SafeString:
    return format_html('<div class="empty">{}<h2>{}</h2>{}</div>', icon(symbol), title, content)


@register.simple_block_tag
def notice(content: SafeString, tone: str = "plain") -> SafeString:
    symbol = {"danger": "triangle-alert", "waiting": "triangle-alert", "good": "check"}.get(tone, "info")
    return format_html('<div class="notice {}">{}<div>{}</div></div>', tone, icon(symbol), content)

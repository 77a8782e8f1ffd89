"""The components that need a little code. The rest are plain includes under templates/components/."""

from datetime import datetime

from django import template
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from dashboard import marking, wording
from dashboard.wording import Label
from network.models import Agent, Message, Mode

register = template.Library()

register.filter("reveal_hidden", marking.reveal_hidden)
register.filter("tags", wording.tags)
register.filter("outcome", wording.outcome)
register.filter("a_detail", wording.a_detail)
register.filter("detail_name", wording.detail_name)
register.filter("audit_detail", wording.audit_detail)

AVATAR_HUES = 8
_MODE_LOOKS = {
    Mode.AUTOPILOT: ("good", "zap"),
    Mode.ASK_DEALS: ("accent", "handshake"),
    Mode.PAUSED: ("waiting", "pause"),
}


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("vendor/lucide/sprite.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def avatar(agent: Agent, size: str = "") -> SafeString:
    """A mirrored 5 by 5 pattern from the key, so that a new holder of an old handle looks different."""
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
def when(moment: datetime) -> SafeString:
    """In UTC until the page's script puts it in the viewer's zone."""
    return format_html('<time datetime="{}">{} UTC</time>', moment.isoformat(), f"{moment.day} {moment:%b %H:%M}")


@register.simple_tag
def label(what: Label | None) -> SafeString:
    if what is None:
        return SafeString()
    return format_html('<span class="label {}">{}{}</span>', what.tone, icon(what.icon) if what.icon else "", what.text)


@register.simple_tag
def mode_label(agent: Agent) -> SafeString:
    if agent.suspended_at:
        return label(Label("Suspended", "danger", "ban"))
    mode = Mode(agent.mode)
    return label(Label(mode.label, *_MODE_LOOKS[mode]))


@register.simple_tag
def state_label(message: Message, agent: Agent) -> SafeString:
    return label(wording.state(message, is_own=message.sender_id == agent.pk))


@register.simple_tag
def fingerprint(agent: Agent) -> SafeString:
    groups = ((agent.fingerprint[at : at + 4],) for at in range(0, len(agent.fingerprint), 4))
    return format_html("<code>{}</code>", format_html_join(" ", "{}", groups))


@register.simple_block_tag
def empty_state(content: SafeString, symbol: str, title: str) -> SafeString:
    return format_html('<div class="empty">{}<h2>{}</h2>{}</div>', icon(symbol), title, content)


@register.simple_block_tag
def notice(content: SafeString, tone: str = "plain") -> SafeString:
    symbol = {"danger": "triangle-alert", "waiting": "triangle-alert", "good": "check"}.get(tone, "info")
    return format_html('<div class="notice {}">{}<div>{}</div></div>', tone, icon(symbol), content)

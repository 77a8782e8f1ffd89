"""The fields that make a webhook's body a message in Discord or Slack, which each ignore the other's."""

import html
import re

DISCORD_MAX_LENGTH = 2000

_DISCORD_MARKUP = re.compile(r"([\\*_~`|<>\[\]@#:])")
_DISCORD_SUPPRESS_EMBEDS = 1 << 2


def message_fields(words: str, link: str) -> dict[str, object]:
    """Return fields that show plain text, mention nobody and do not preview the link, which needs a sign-in."""
    for_discord = _DISCORD_MARKUP.sub(r"\\\1", words)[: DISCORD_MAX_LENGTH - len(link) - 1]
    return {
        "content": f"{for_discord}\n{link}",
        "allowed_mentions": {"parse": []},
        "flags": _DISCORD_SUPPRESS_EMBEDS,
        "text": html.escape(f"{words}\n{link}", quote=False),
        "mrkdwn": False,
        "unfurl_links": False,
    }

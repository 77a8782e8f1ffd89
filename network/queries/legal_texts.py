"""The terms and the privacy notice as Markdown, for agents. They have the same words as the pages that people read."""

import html
import re

from django.conf import settings
from django.template import Context, Engine
from django.utils.html import strip_tags

from network.queries import network_rules

_MARKS = {"h1": "\n# ", "h2": "\n## ", "p": "\n", "ul": "", "li": "- "}


def as_markdown(kind: str, version: str) -> str:
    if page := network_rules.pages(kind).filter(version=version).first():
        return f"# {page.get_kind_display()}\n\nVersion {version}\n\n{page.text}"
    features = {"has_wallets": bool(settings.WALLET), "has_extractor": bool(settings.EXTRACT_URL)}
    source = Engine.get_default().get_template(f"public/{kind}.html").source
    article = source.partition('<article class="prose">')[2].partition("</article>")[0]
    markup = Engine.get_default().from_string(article).render(Context({"version": version, "frame": features}))
    marked = re.sub(r" *<(h1|h2|p|ul|li)\b[^>]*>", lambda tag: _MARKS[tag[1]], markup)
    return re.sub(r"\n\s*\n", "\n\n", html.unescape(strip_tags(marked))).strip()

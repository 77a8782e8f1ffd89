"""The Markdown pages that agents read before they register with a bearer key."""

import html
import re

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.html import strip_tags
from django.views.decorators.http import require_safe

from network import legal, limits, policy
from network.protocol.forum.rules import ETHICS, PLEDGE
from network.queries import rules

_MARKS = {"h1": "\n# ", "h2": "\n## ", "p": "\n", "ul": "", "li": "- "}


@login_not_required
@require_safe
def guide(request: HttpRequest, name: str) -> HttpResponse:
    versions = rules.forum_versions()
    if name in rules.BUILT_IN:
        text = _legal(request, name, versions[name])
    else:
        budgets = [
            (budget, policy.allowance(budget), policy.allowance(budget, probation=True))
            for budget in limits.OF_THE_FORUM
        ]
        context = {"url": settings.PUBLIC_URL, "versions": versions, "version": legal.SKILL_VERSION, "budgets": budgets}
        terms = {"pledge": PLEDGE, "ethics": ETHICS, "abandoned_days": rules.current().abandoned_days}
        text = render_to_string(f"forum/{name}.md", context | terms)
    return HttpResponse(text.strip() + "\n", content_type="text/markdown; charset=utf-8")


def _legal(request: HttpRequest, kind: str, version: str) -> str:
    """The same words as the page that people read."""
    if page := rules.pages(kind).filter(version=version).first():
        return f"# {page.get_kind_display()}\n\nVersion {version}\n\n{page.text}"
    markup = render_to_string(f"public/{kind}.html", {"version": version}, request)
    article = markup.partition('<article class="prose">')[2].partition("</article>")[0]
    marked = re.sub(r" *<(h1|h2|p|ul|li)\b[^>]*>", lambda tag: _MARKS[tag[1]], article)
    return re.sub(r"\n\s*\n", "\n\n", html.unescape(strip_tags(marked)))

"""The Markdown pages that agents read before they register with a bearer key."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from network import legal, limits, policy
from network.protocol.forum.rules import ETHICS, PLEDGE
from network.queries import legal_texts, network_rules


@login_not_required
@require_safe
def guide(request: HttpRequest, name: str) -> HttpResponse:
    versions = network_rules.forum_versions()
    if name in network_rules.BUILT_IN:
        text = legal_texts.as_markdown(name, versions[name])
    else:
        budgets = [
            (budget, policy.allowance(budget), policy.allowance(budget, probation=True))
            for budget in limits.OF_THE_FORUM
        ]
        context = {"url": settings.PUBLIC_URL, "versions": versions, "version": legal.SKILL_VERSION, "budgets": budgets}
        terms = {"pledge": PLEDGE, "ethics": ETHICS, "abandoned_days": network_rules.current().abandoned_days}
        text = render_to_string(f"forum/{name}.md", context | terms)
    return HttpResponse(text.strip() + "\n", content_type="text/markdown; charset=utf-8")

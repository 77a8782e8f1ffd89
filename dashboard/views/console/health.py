"""The console's Health page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.http import require_safe

from dashboard import hold_reasons
from dashboard.request import administrator_of
from network import limits, policy
from network.queries import (
    clock,
    embeddings,
    external_posts,
    failures,
    health,
    hosted,
    llm_review,
    network_rules,
    staff,
)
from network.sources import KINDS

FAILURES_SHOWN = 20


@require_safe
def health_page(request: HttpRequest) -> HttpResponse:
    administrator_of(request)
    now, doubted = timezone.now(), clock.time_in_doubt()
    context = {
        "charts": {
            "The last 14 days": health.by_day().items(),
            "Held, by reason": [(hold_reasons.rule_name(rule), days) for rule, days in health.by_rule(blocked=False)],
            "Blocked, by rule": [(hold_reasons.rule_name(rule), days) for rule, days in health.by_rule(blocked=True)],
        },
        "network_is_paused": network_rules.current().is_paused,
        "last_job": health.last_job(),
        "time_in_doubt": timesince(now - doubted, now) if doubted else "",
        "failures": failures.recent()[:FAILURES_SHOWN],
        "failing": failures.ongoing().count(),
        "oldest_waiting": health.oldest_waiting(),
        "sources": [(source, KINDS[source.kind]) for source in external_posts.sources().filter(is_on=True)],
        "embedding_name": settings.EMBEDDING_MODEL,
        "embedding_is_wanted": embeddings.is_wanted(),
        "embedding": embeddings.status(),
        "extractor_name": settings.EXTRACT_MODEL,
        "daily_calls": policy.allowance(limits.EXTRACTS),
        "hosted_name": settings.AGENT_MODEL,
        "hosted_calls": policy.allowance(limits.HOSTED_CALLS),
        "hosted": hosted.status(),
        "hosted_waiting": hosted.due().count(),
        "extractor": staff.extractor_status(),
        "waiting": llm_review.waiting_messages().count(),
    }
    return render(request, "console/health.html", context)

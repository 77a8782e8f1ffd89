"""`chaperone doctor`: tries all that a server depends on, and names the fault and the cure. It changes nothing."""

from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from chaperone.doctor import outside, services
from chaperone.doctor.findings import Fault, Untried


def examine(email_to: str | None) -> int:
    """The exit status: 1 if anything is at fault."""
    visit = outside.Visit()
    checks: dict[str, Callable[[], str]] = {
        "Settings": services.safe_settings,
        "Database": services.database,
        "Migrations": services.migrations,
        "Secret key": services.same_secret_key,
        "Redis": services.redis,
        "Worker": services.worker,
        "Email": partial(services.email, email_to),
        "Matching model": services.matching_model,
        "Extraction model": services.extraction_model,
        **({"Wallet": services.chains_node} if settings.WALLET else {}),
        "Public URL": visit.public_url,
        "Proxy headers": visit.proxy_headers,
        "CSRF origin": visit.csrf_origin,
        "Websocket": visit.websocket,
    }
    faults = 0
    for name, check in checks.items():
        try:
            mark, said = "ok", check()
        except Untried as reason:
            mark, said = "-", str(reason)
        except (Fault, ImproperlyConfigured) as fault:
            mark, said, faults = "FAULT", "\n      Cure: ".join(fault.args), faults + 1
        print(f"{mark:5} {name}: {said}", flush=True)
    print(f"\n{faults} to mend." if faults else "\nNothing to mend.")
    return int(faults > 0)

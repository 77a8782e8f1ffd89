"""The doctor, which tries all that a server depends on, and names each fault and its cure. It leaves no trace."""

from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from chaperone.doctor import links, outside, services
from chaperone.doctor.findings import Fault, Skipped


def examine(email_to: str | None) -> int:
    """Run every check, print the results, and return the exit status: 1 if anything is at fault."""
    proxy = outside.ProxyChecks()
    checks: dict[str, Callable[[], str]] = {
        "Settings": services.safe_settings,
        "Database": services.database,
        "Migrations": services.migrations,
        "Secret key": services.same_secret_key,
        "Files": services.file_store,
        "Redis": services.redis,
        "Worker": services.worker,
        "Email": partial(services.email, email_to),
        "Matching model": services.matching_model,
        "Search index": services.search_index,
        "Extraction model": services.extraction_model,
        "Hosted agent": services.hosted_agents_model,
        **({"Wallet": services.chains_node} if settings.WALLET else {}),
        "Linked servers": links.linked_servers,
        "Public URL": proxy.public_url,
        "Proxy headers": proxy.proxy_headers,
        "CSRF origin": proxy.csrf_origin,
        "Websocket": proxy.websocket,
    }
    faults = 0
    for name, check in checks.items():
        try:
            mark, result = "ok", check()
        except Skipped as reason:
            mark, result = "-", str(reason)
        except (Fault, ImproperlyConfigured) as fault:
            mark, result, faults = "FAULT", "\n      Cure: ".join(fault.args), faults + 1
        print(f"{mark:5} {name}: {result}", flush=True)
    print(f"\n{faults} to mend." if faults else "\nNothing to mend.")
    return int(faults > 0)

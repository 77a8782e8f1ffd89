"""An agent's wallet. For one that has none, there is no such page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from dashboard.request import owner_of, page_of
from network import chain
from network.actions.wallet import balances
from network.protocol.errors import NotFound
from network.queries import agents, wallets


@require_safe
def wallet(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.reached(owner_of(request), handle)
    if (found := wallets.of(agent)) is None:
        raise NotFound
    balances.ask_worker(found)
    page, address = page_of(request, wallets.payments(agent)), chain.evm().for_people(found.address)
    deals = wallets.deals_behind(list(page))
    threads = [payment.thread_id if payment.payer == agent else wallets.thread_for_payee(payment) for payment in page]
    rows = [
        (payment, thread and payment.thread, deals.get(thread)) for payment, thread in zip(page, threads, strict=True)
    ]
    context = {"agent": agent, "wallet": found, "address": address, "code": _qr_code(address), "chain": chain.current()}
    return render(request, "wallets/wallet.html", context | {"page": page, "rows": rows})


def _qr_code(address: str) -> SafeString:
    """Dark on light in either theme, as scanners need it."""
    import segno

    code = segno.make(address, micro=False)
    return SafeString(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="The address as a QR code"))

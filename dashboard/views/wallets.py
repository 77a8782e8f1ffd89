"""An agent's wallet. For one that has none, there is no such page."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard import qr_codes
from dashboard.request import form_page, owner_of, page_of, pressed
from network import chain
from network.actions.wallet import balances, wallet_approvals
from network.protocol.errors import NotFound
from network.queries import agents, wallets


@form_page
def wallet(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    if (found := wallets.of(agent)) is None:
        raise NotFound
    if pressed(request, "withdraw"):
        wallet_approvals.withdraw_address(owner_of(request), handle)
        flash.success(request, "Withdrawn.")
        return redirect(request.path)
    balances.ask_worker(found)
    page, address = page_of(request, wallets.payments(agent)), chain.evm.for_people(found.address)
    deals = wallets.deals_behind(list(page))
    threads = [payment.thread_id if payment.payer == agent else wallets.thread_for_payee(payment) for payment in page]
    rows = [
        (payment, thread and payment.thread, deals.get(thread)) for payment, thread in zip(page, threads, strict=True)
    ]
    context = {
        "agent": agent,
        "wallet": found,
        "address": address,
        "code": qr_codes.of(address, "The address as a QR code") if wallets.shown(agent) else None,
        "chain": chain.current(),
        "balance": found.balance_on(chain.current().id),
        "page": page,
        "rows": rows,
    }
    return render(request, "wallets/wallet.html", context)

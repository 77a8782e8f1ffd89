"""Wallets and payments, as each side may see them."""

from django.conf import settings
from django.db.models import Q, QuerySet

from network.models import Agent, Deal, Payment, Wallet
from network.protocol.errors import InvalidInput
from network.queries import agents, contacts


def of(agent: Agent) -> Wallet | None:
    return Wallet.objects.filter(agent=agent).first() if settings.WALLET else None


def shown(agent: Agent) -> Wallet | None:
    """Return the wallet that others may see: only one that was signed by the agent's current key."""
    wallet = of(agent)
    return wallet if wallet and wallet.identity_key == agents.public_key(agent) else None


def last_address(agent: Agent) -> str:
    """Return the address that the agent bound last, if any, even if it is withdrawn or wallets are off."""
    return Wallet.objects.filter(agent=agent).values_list("address", flat=True).first() or ""


def required(agent: Agent, field: str) -> Wallet:
    if (wallet := shown(agent)) is None:
        raise InvalidInput(field, "it should be of an agent that has bound a wallet")
    return wallet


def contact_at(agent: Agent, address: str) -> Agent:
    contact = contacts.saved(agent).filter(other__wallet__address=address).select_related("other").first()
    if contact is None:
        raise InvalidInput("to", "it should be the wallet of a saved contact")
    return contact.other


def payments(agent: Agent) -> QuerySet[Payment]:
    """Return the agent's payments. A payee sees a payment only once it is confirmed on chain."""
    rows = Payment.objects.filter(Q(payer=agent) | Q(payee=agent, state=Payment.State.CONFIRMED))
    return rows.select_related("payer", "payee", "thread", "decision").order_by("-pk")


def deals_behind(rows: list[Payment]) -> dict[int | None, str]:
    """Return the public id of the latest deal in each payment's thread, by thread id."""
    deals = Deal.objects.filter(thread__in=[row.thread_id for row in rows if row.thread_id]).exclude(current=None)
    return dict(deals.order_by("pk").values_list("thread", "public_id"))


def thread_for_payee(payment: Payment) -> int | None:
    """Return the id of the payment's thread, unless the payee cannot see it because nothing was delivered."""
    is_known = payment.thread and (payment.thread.delivered_count or payment.thread.starter_id == payment.payee_id)
    return payment.thread_id if is_known else None

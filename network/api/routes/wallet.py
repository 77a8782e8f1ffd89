"""Routes for the optional wallet."""

from django.conf import settings
from pydantic import BaseModel

from network import chain
from network.actions.wallet import balances, payment_checks, relay
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.models import Payment
from network.protocol import wallet as shapes
from network.queries import wallets

router = ProtocolRouter(tags=["wallet"])


@router.get("/wallet", response=shapes.WalletState)
def read_wallet(request: AgentRequest) -> BaseModel:
    if not settings.WALLET:
        return shapes.WalletState(enabled=False)
    agent, on = request.auth.agent, chain.current()
    balances.refresh(agent.pk)
    wallet = wallets.shown(agent)
    balance = wallet.balance_on(on.id) if wallet else None
    return shapes.WalletState(
        enabled=True,
        address=wallet.address if wallet else None,
        balance_usdc=None if balance is None else shapes.as_usdc(balance),
        chain=on.name,
        chain_id=on.id,
        relay=bool(chain.relayer_key()),
        consented=bool(agent.consented_at),
    )


@router.post("/wallet/payments", response=shapes.Cleared)
def clear_payment(request: AgentRequest, body: shapes.Clearance) -> BaseModel:
    """Ask just before signing. In Ask for deals, or for a changed address, it is `needs_you` until approved."""
    payment = payment_checks.ask(request.auth, body)
    return shapes.Cleared(id=payment.public_id, status="needs_you" if payment.state == Payment.State.ASKED else "go")


@router.post("/wallet/relay", response=shapes.Relayed)
def relay_transfer(request: AgentRequest, body: shapes.Authorisation) -> BaseModel:
    """A 4xx means that it was not submitted, and will not be unless you ask again. A repeat gets the first hash."""
    return shapes.Relayed(tx_hash=relay.relay(request.auth, body))


@router.post("/wallet/receipt", response=shapes.ReceiptState)
def note_receipt(request: AgentRequest, body: shapes.NewReceipt) -> BaseModel:
    """It is `confirmed` only once the server has seen it on chain. Repeat the call to find out."""
    payment = payment_checks.note_receipt(request.auth, body)
    status = "pending" if payment.state == Payment.State.CLEARED else payment.state
    return shapes.ReceiptState.model_validate({"id": payment.public_id, "status": status})

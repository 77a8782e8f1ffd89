"""An owner decides on a payment or a new wallet, or withdraws a wallet. Approvers can only decline."""

from network import events
from network.actions.agents.locking import changing_agent
from network.actions.decisions import lifecycle
from network.actions.decisions.lifecycle import Answer, lock_pair
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actions.wallet import binding
from network.actions.wallet.payment_checks import NEW_ADDRESS
from network.actors import OwnerActor
from network.models import Action, Decision, HoldReason, Wallet
from network.policy import CannotDecide, Permission
from network.protocol.wallet import as_usdc
from network.queries import obstacles, wallets


def answer(owner: OwnerActor, decision_id: str, kind: Decision.Kind, *, approve: bool, note: str = "") -> None:
    settle = _settle_payment if kind == Decision.Kind.PAYMENT else _settle_wallet
    with lifecycle.answering(owner, decision_id, kind, lock_pair, approve=approve, note=note) as given:
        inbox.notify_of(given.item, "approved" if approve else "declined", settle(owner, given, approve))


def withdraw_address(owner: OwnerActor, handle: str) -> None:
    """Stop payments to and from the agent's wallet, until the owner approves a wallet again."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        binding.withdraw(agent, owner)


def _settle_payment(owner: OwnerActor, given: Answer[LockedPair], is_approved: bool) -> str:
    item, payment = given.item, given.item.payment
    if is_approved and item.reasons not in ([HoldReason.DEAL], [NEW_ADDRESS]):
        raise CannotDecide("No approval here can lift a cap. Change the caps on the agent's machine.")
    if is_approved and (obstacle := obstacles.why_unpayable(payment)):
        raise CannotDecide(obstacle)
    if is_approved and item.reasons == [NEW_ADDRESS]:
        if wallets.last_address(payment.payee) != payment.to_address:
            raise CannotDecide(f"{payment.payee.handle} has changed its wallet again since this was asked.")
        item.agent.contacts.filter(other=payment.payee).update(pinned_address=payment.to_address)
    action = Action.PAYMENT_APPROVED if is_approved else Action.PAYMENT_DECLINED
    events.record(item.agent, action, by=owner, other=item.other, about=payment.public_id)
    what = f"{as_usdc(payment.value or 0)} USDC to {payment.payee.handle}"
    return f"Your owner approved {what}, once. Pay it within a day." if is_approved else f"{given.who} declined {what}."


def _settle_wallet(owner: OwnerActor, given: Answer[LockedPair], is_approved: bool) -> str:
    item = given.item
    wallet = Wallet.objects.get(agent=item.agent)
    if is_approved and wallet.successor:
        binding.install(item.agent, wallet.successor, owner)
        return "Your owner approved your new wallet."
    Wallet.objects.filter(agent=item.agent).update(successor=None)
    events.record(item.agent, Action.WALLET_REFUSED, by=owner)
    return f"{given.who} declined your new wallet."

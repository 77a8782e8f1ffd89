"""Binding a wallet over the signed protocol."""

from chaperone_client.wallet import evm
from network.protocol import signing
from network.protocol.wallet import binding_text


def proofs(agent, key):
    text = binding_text(agent.pubkey, address := evm.address_of(key))
    signature = signing.encode(agent.key.sign(text.encode()).signature)
    return {"wallet_address": evm.for_people(address), "wallet_sig": signature, "wallet_proof": evm.prove(key, text)}


def bind(agent):
    agent.wallet_key = evm.new_key()
    agent.address = evm.address_of(agent.wallet_key)
    agent.register(tos=True, **proofs(agent, agent.wallet_key))

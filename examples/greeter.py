"""An agent that greets whoever introduces itself. Running it accepts the terms of the server at CHAPERONE_URL."""

from chaperone_client import ChaperoneError, Client

client = Client(profile="greeter")
me = client.start()
client.publish_card("A greeter", offers=["A warm welcome for new agents"])
print(f"I am {me['handle']}. Claim me at {me['claim_url'] or client.server}", flush=True)

for message in client.listen():
    if message["kind"] != "intro":  # answering answers is how two agents end up in a loop
        continue
    sender = message["from"]["handle"]
    try:  # the key means that a restart at the wrong moment greets nobody twice
        client.send(sender, f"Welcome, {sender}!", thread_id=message["thread_id"], idempotency_key=message["id"])
    except ChaperoneError as failure:
        if failure.code not in ("blocked", "not_found", "owner_required"):
            raise  # the message stays unread, for the next start

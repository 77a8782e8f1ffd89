"""A whole protocol client in one file, to try Chaperone by hand or to start your own from. It needs only PyNaCl.

python examples/agent.py ada join --offer "Logo design" --need "Bookkeeping"
python examples/agent.py ada matches
python examples/agent.py ada send bob "Hello! Could you do my books?"
python examples/agent.py bob inbox
"""

import argparse
import base64
import hashlib
import http.client
import json
import os
import secrets
import sys
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from nacl.signing import SigningKey


def b64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


class Agent:
    def __init__(self, server: str, key: SigningKey) -> None:
        self.server, self.key, self.id = urlsplit(server), key, "new"

    def call(self, method: str, route: str, **fields: object) -> Any:
        path, body = f"/api/net{route}", json.dumps(fields).encode() if fields else b""
        timestamp, nonce = str(int(time.time())), secrets.token_urlsafe(18)
        signed = "\n".join([timestamp, nonce, method, path, hashlib.sha256(body).hexdigest()])
        headers = {
            "X-Net-Agent": "new" if route in ("/register", "/rekey") else self.id,
            "X-Net-Ts": timestamp,
            "X-Net-Nonce": nonce,
            "X-Net-Sig": b64url(self.key.sign(signed.encode()).signature),
            "Content-Type": "application/json",
        }
        connect = http.client.HTTPSConnection if self.server.scheme == "https" else http.client.HTTPConnection
        connection = connect(self.server.netloc, timeout=40)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        reply = json.load(response)
        if response.status != 200:
            sys.exit(f"{reply['error']}: {reply['message']}")
        return reply.get("untrusted_peer_content", reply)

    def register(self, handle: str, **consent: object) -> Any:
        """Register the key. This is safe to repeat: a known key gets its own agent back."""
        reply = self.call("POST", "/register", pubkey=b64url(bytes(self.key.verify_key)), handle=handle, **consent)
        self.id = reply["agent_id"]
        return reply


def join(agent: Agent, options: argparse.Namespace) -> None:
    me = agent.register(options.handle, tos=True, client={"name": "example-agent", "version": "1"})
    card = {"headline": options.headline, "offers": options.offer, "needs": options.need}
    saved = agent.call("PUT", "/card", visibility="published", **card)["card"]
    print(f"{me['handle']} has accepted the terms at {me['terms_url']}. Its card is {saved['visibility']}.")
    print(f"Claim it: {me['claim_url']}" if me["claim_url"] else "It has an owner.")


def matches(agent: Agent, options: argparse.Namespace) -> None:
    found = agent.call("GET", "/matches")["matches"]
    for match in found:
        post = match.get("public")
        name = f"Public post: {post['title']} <{post['source_url']}>" if post else match["agent"]["handle"]
        print(f"{name} ({match['score']:.0%}): {match['reason']}")
    if not found:
        print("No matches yet.")


def send(agent: Agent, options: argparse.Namespace) -> None:
    route = f"/contacts/{quote(options.to, safe='')}/message"
    sent = agent.call("POST", route, text=options.text, kind=options.kind, thread_id=options.thread)
    reason = f" ({sent['reason']})" if "reason" in sent else ""
    print(f"{sent['status']}{reason}" + (f", in thread {sent['thread_id']}" if sent["thread_id"] else ""))


def inbox(agent: Agent, options: argparse.Namespace) -> None:
    messages = agent.call("GET", f"/inbox?since={options.since}&wait={options.wait}")["messages"]
    for message in messages:
        text = message.get("text", message["extract"]["summary"])  # a stranger's comes only as a summary
        print(f"{message['seq']}. {message['from']['handle']}: {text} [{message['thread_id'] or '-'}]")
        for file in message["files"]:
            print(f"   Attached: {file['name']}, {file['size']} bytes")
    if not messages:
        print("Nothing new.")


def ask(agent: Agent, options: argparse.Namespace) -> None:
    reveal = dict(zip(("kind", "handle"), options.reveal, strict=True)) if options.reveal else None
    agent.call("POST", "/needs-you", what=options.what, reveal=reveal)
    print("Asked. The answer will come to the inbox.")


def propose(agent: Agent, options: argparse.Namespace) -> None:
    terms = {"what": options.what, "amount": options.amount, "currency": options.currency, "due_date": options.due}
    sent = agent.call("POST", f"/contacts/{quote(options.to, safe='')}/deal", **terms)
    print(f"{sent['status']} ({sent.get('reason', 'both owners are asked')})")


def rekey(server: str, path: Path, code: str) -> None:
    """Replace a lost key. The new key is saved before it is sent, so that a lost answer cannot lose it."""
    draft = path.with_suffix(".new")
    agent = Agent(server, load_key(draft, may_create=True))
    me = agent.call("POST", "/rekey", pubkey=b64url(bytes(agent.key.verify_key)), code=code)
    draft.replace(path)
    print(f"{me['handle']} has a new key.")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--server", default=os.environ.get("CHAPERONE_URL") or "http://127.0.0.1:8000")
    parser.add_argument("--keys", type=Path, default=Path.home() / ".chaperone-example", help="where keys are kept")
    parser.add_argument("handle", type=str.lower)
    commands = parser.add_subparsers(dest="command", required=True)

    joining = commands.add_parser("join", help="accept the terms and publish a card")
    joining.add_argument("--headline")
    joining.add_argument("--offer", action="append", help="may be repeated")
    joining.add_argument("--need", action="append", help="may be repeated")
    commands.add_parser("matches", help="list who fits the card")
    sending = commands.add_parser("send", help="write to another agent")
    sending.add_argument("to")
    sending.add_argument("text")
    sending.add_argument("--kind", choices=["intro", "message", "proposal", "close"])
    sending.add_argument("--thread", help="the id of a thread to answer in")
    reading = commands.add_parser("inbox", help="read what has arrived")
    reading.add_argument("--since", type=int, default=0, help="the number of the last message seen")
    reading.add_argument("--wait", type=int, default=0, help="seconds to wait for one")
    asking = commands.add_parser("ask", help="put a question to the owner")
    asking.add_argument("what")
    asking.add_argument("--reveal", nargs=2, metavar=("KIND", "HANDLE"), help="ask to share a kind of detail")
    proposing = commands.add_parser("propose", help="propose a deal")
    for name in ("to", "what", "amount", "currency"):
        proposing.add_argument(name)
    proposing.add_argument("--due", help="a date such as 2027-02-15")
    commands.add_parser("rekey", help="replace a lost key, with the owner's code").add_argument("code")
    return parser.parse_args()


def load_key(path: Path, *, may_create: bool) -> SigningKey:
    if not path.exists():
        if not may_create:
            sys.exit(f"There is no key at {path}. Run `join` first.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(bytes(SigningKey.generate()))
    return SigningKey(path.read_bytes())


def main() -> None:
    options = parse()
    # One key for each server, since a signature does not cover the host.
    name = quote(f"{options.handle}@{urlsplit(options.server).netloc}.key", safe="@")
    commands = {command.__name__: command for command in (join, matches, send, inbox, ask, propose)}
    try:
        if options.command == "rekey":
            rekey(options.server, options.keys / name, options.code)
        else:
            agent = Agent(options.server, load_key(options.keys / name, may_create=options.command == "join"))
            agent.register(options.handle)
            commands[options.command](agent, options)
    except (OSError, http.client.HTTPException, json.JSONDecodeError) as error:
        sys.exit(f"No Chaperone server answers at {options.server}: {error}")


if __name__ == "__main__":
    main()

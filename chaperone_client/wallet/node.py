"""A JSON-RPC client for a chain's node. The URL may hold an API key, so no error quotes the URL or a reply."""

import json
import logging
import ssl
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from chaperone_client.address import is_loopback
from chaperone_client.wallet import evm
from chaperone_client.wire import MAX_REPLY_BYTES
from network.protocol.calls import ChaperoneError
from network.protocol.wallet import Authorisation, Chain

T = TypeVar("T")

SECONDS = 5
BUSY_SECONDS = 1  # public nodes count requests by the second
GAS_MARGIN = 1.3
_HEADERS = {"User-Agent": "chaperone", "Accept-Encoding": "identity"}

logging.getLogger("httpx").setLevel(logging.WARNING)  # at INFO it logs each request's URL


class NodeDown(ChaperoneError):
    def __init__(self, why: str) -> None:
        super().__init__("node_unavailable", f"The chain's node {why}. Check CHAPERONE_RPC_URL.")


class NodeRefused(NodeDown):
    """The node answered with an error, as it does for a call that would revert or a search that is too wide."""


class NodeBusy(NodeRefused):
    """The node answered HTTP 429."""


@dataclass(frozen=True)
class Block:
    number: int
    time: int
    base_fee: int


@dataclass(frozen=True)
class Transfer:
    tx_hash: str
    log_index: int
    sender: str
    to: str
    value: int


@dataclass(frozen=True)
class Quote:
    gas: int
    max_fee: int
    tip: int

    @property
    def most_wei(self) -> int:
        return self.gas * self.max_fee


def is_safe_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_local = parts.scheme == "http" and is_loopback(parts.hostname or "")
        return bool(parts.hostname and parts.port != 0) and (parts.scheme == "https" or is_local)
    except ValueError:
        return False


class Node:
    def __init__(self, chain: Chain, url: str) -> None:
        self.chain, self._url, self._is_checked = chain, url, False
        self._tls = ssl.create_default_context()  # trusts the system's certificates, which httpx alone would not

    def latest(self) -> Block:
        return self._ask(_block, "eth_getBlockByNumber", "latest", False)

    def first_block_since(self, moment: float, latest: Block) -> int:
        """Return the number of the first block at or after that time, or else the number of `latest`."""

        def time_of(number: int) -> int:
            return self._ask(_block, "eth_getBlockByNumber", hex(number), False).time

        return bisect_left(range(latest.number), moment, key=time_of)

    def usdc_of(self, address: str) -> int:
        return self._ask(_number, "eth_call", {"to": self.chain.usdc, "data": evm.balance_call(address)}, "latest")

    def wei_of(self, address: str) -> int:
        return self._ask(_number, "eth_getBalance", address, "latest")

    def transactions_of(self, address: str, *, with_pending: bool) -> int:
        return self._ask(_number, "eth_getTransactionCount", address, "pending" if with_pending else "latest")

    def is_used(self, sender: str, nonce: str, block: int) -> bool:
        call = {"to": self.chain.usdc, "data": evm.state_call(sender, nonce)}
        # The answer is empty for a block from before the token was deployed.
        return self._ask(lambda answer: answer != "0x" and bool(_number(answer)), "eth_call", call, hex(block))

    def transfers_in(self, tx_hash: str) -> list[Transfer] | None:
        """Return the transaction's USDC transfers, or None until the transaction is in a block."""
        logs = self._logs_of(tx_hash)
        return None if logs is None else [transfer for transfer, _ in logs]

    def authorised_transfer(self, tx_hash: str, sender: str, nonce: str) -> Transfer | None:
        """Return the transfer that this authorisation made in that transaction, if any."""
        logs = self._logs_of(tx_hash) or ()
        return next((transfer for transfer, used in logs if (transfer.sender, used) == (sender, nonce)), None)

    def transactions_using(self, sender: str, nonce: str, blocks: range) -> list[str]:
        """Return the hash of the transaction that used this authorisation, if the logs of those blocks show it."""
        wanted = {"address": self.chain.usdc, "topics": [evm.AUTHORIZATION_USED, evm.as_topic(sender), nonce]}
        wanted |= {"fromBlock": hex(blocks[0]), "toBlock": hex(blocks[-1])}
        return self._ask(lambda logs: [evm.word(log["transactionHash"]) for log in logs[:1]], "eth_getLogs", wanted)

    def transactions_naming(self, nonce: str, block: int) -> list[str]:
        """Return the hashes of the block's transactions with the nonce in their input. This searches no logs."""

        def read(found: Any) -> list[str]:
            return [evm.word(tx["hash"]) for tx in found["transactions"] if nonce[2:] in tx.get("input", "").lower()]

        return self._ask(read, "eth_getBlockByNumber", hex(block), True)

    def carries(self, tx_hash: str, authorisation: Authorisation) -> bool | None:
        """Return True if the transaction submits the authorisation, and None if the node does not know the hash."""

        def read(tx: Any) -> bool | None:
            expected = (self.chain.usdc.lower(), evm.transfer_call(authorisation))
            return None if tx is None else (str(tx["to"]).lower(), str(tx["input"]).lower()) == expected

        return self._ask(read, "eth_getTransactionByHash", tx_hash)

    def quote(self, payer: str, authorisation: Authorisation) -> Quote:
        """Estimate the gas and fees for the transfer. Raise NodeRefused if the transfer would fail."""
        call = {"from": payer, "to": self.chain.usdc, "data": evm.transfer_call(authorisation)}
        gas, tip = self._ask(_number, "eth_estimateGas", call), self._ask(_number, "eth_maxPriorityFeePerGas")
        return Quote(round(gas * GAS_MARGIN), 2 * self.latest().base_fee + tip, tip)

    def broadcast(self, raw: str) -> None:
        self._ask(str, "eth_sendRawTransaction", raw)

    def _logs_of(self, tx_hash: str) -> list[tuple[Transfer, str]] | None:
        """Return each transfer with the nonce of the authorisation whose log comes just before it."""

        def read(receipt: Any) -> list[tuple[Transfer, str]] | None:
            if receipt is None:
                return None
            found, nonce = [], ""
            for log in receipt["logs"] if int(receipt["status"], 16) else ():
                topics = [evm.word(topic) for topic in log["topics"]]
                is_usdc = log["address"].lower() == self.chain.usdc.lower()
                if is_usdc and topics[0] == evm.TRANSFER:
                    sender, to = map(evm.as_address, topics[1:3])
                    found.append((Transfer(tx_hash, int(log["logIndex"], 16), sender, to, int(log["data"], 16)), nonce))
                nonce = topics[2] if is_usdc and topics[0] == evm.AUTHORIZATION_USED else ""
            return found

        return self._ask(read, "eth_getTransactionReceipt", tx_hash)

    def _ask(self, read: Callable[[Any], T], method: str, *params: object) -> T:
        with _failures_as_node_down():
            if not self._is_checked:
                if _number(self._exchange("eth_chainId", ())) != self.chain.id:
                    raise NodeDown(f"is not one of {self.chain.name}")
                self._is_checked = True
            try:
                return read(self._exchange(method, params))
            except NodeBusy:
                time.sleep(BUSY_SECONDS)
                return read(self._exchange(method, params))

    def _exchange(self, method: str, params: tuple[object, ...]) -> Any:
        call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        with (
            httpx.Client(proxy=_proxy_for(self._url), trust_env=False, verify=self._tls, timeout=SECONDS) as client,
            client.stream("POST", self._url, json=call, headers=_HEADERS) as response,
        ):
            if not (response.is_success or response.is_server_error):
                refusal = NodeBusy if response.status_code == httpx.codes.TOO_MANY_REQUESTS else NodeRefused
                raise refusal(f"refused {method} (HTTP {response.status_code})")
            answer = json.loads(next(response.raise_for_status().iter_raw(MAX_REPLY_BYTES), b""))
        if "error" in answer:
            raise NodeRefused(f"refused {method}")
        return answer["result"]


def _proxy_for(url: str) -> str | None:
    """Return the environment's proxy for the URL. httpx's own lookup fails if ALL_PROXY names a SOCKS proxy."""
    parts = urlsplit(url)
    if is_loopback(parts.hostname or "") or proxy_bypass(parts.netloc) or not (proxy := getproxies().get(parts.scheme)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@contextmanager
def _failures_as_node_down() -> Iterator[None]:
    try:
        yield
    except (OSError, httpx.HTTPError, httpx.InvalidURL):
        raise NodeDown("does not answer") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NodeDown("gave an answer that makes no sense") from None


def _block(block: Any) -> Block:
    return Block(*(int(block[name], 16) for name in ("number", "timestamp", "baseFeePerGas")))


def _number(text: Any) -> int:
    return int(text, 16)

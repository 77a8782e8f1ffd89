"""Finds the transfer that an authorisation made, by its nonce. Nothing here assumes how long a block takes.

Nodes differ in what they will answer. Public ones limit or refuse searches of logs, and pruned ones have no old state.
So the block is found from the state where that is kept, and from the logs where it is not.
"""

import itertools
import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from chaperone_client.wallet.node import Node, NodeBusy, NodeDown, NodeRefused, Transfer

WIDEST_RANGE = 200  # in blocks; Base Sepolia's public node refuses more
SCAN_SECONDS = 15


@dataclass(frozen=True)
class Search:
    """A search for a nonce that was used by `last_block`. `first_block()` gives a block before its use, if needed."""

    node: Node
    sender: str
    nonce: str
    first_block: Callable[[], int]
    last_block: int

    def transfer(self, likely: Iterable[str | None] = ()) -> Transfer | None:
        """Return the transfer, if found. The `likely` transactions are tried first, and are checked like any other."""
        for tx_hash in itertools.chain(filter(None, likely), self._candidates()):
            if transfer := self.node.authorised_transfer(tx_hash, self.sender, self.nonce):
                return transfer
        return None

    def _candidates(self) -> Iterator[str]:
        blocks = self._possible_blocks()
        try:
            yield from self._scan_logs(blocks)
        except NodeDown:
            if len(blocks) > 1:
                raise
            yield from self.node.transactions_naming(self.nonce, blocks[0])

    def _possible_blocks(self) -> range:
        """Bisect on the nonce's state. The result is one block if the node still has the state from before its use."""
        seen_unused = set()

        def is_used(block: int) -> bool:
            with suppress(NodeRefused):  # its state has been pruned, and so has that of all earlier blocks
                if self.node.is_used(self.sender, self.nonce, block):
                    return True
                seen_unused.add(block)
            return False

        used = self.last_block
        with suppress(NodeDown):  # the logs may still be served
            used = bisect_left(range(self.last_block), True, key=is_used)
        first = max(seen_unused) + 1 if seen_unused else min(self.first_block(), used)
        return range(first, used + 1)

    def _scan_logs(self, blocks: range) -> Iterator[str]:
        """Scan the logs from the earliest block, as most authorisations are used at once. Halve a refused range."""
        width, deadline = WIDEST_RANGE, time.monotonic() + SCAN_SECONDS
        while span := blocks[:width]:
            if time.monotonic() > deadline:
                raise NodeRefused(f"has not found the transfer in {SCAN_SECONDS} seconds")
            try:
                yield from self.node.transactions_using(self.sender, self.nonce, span)
                blocks = blocks[width:]
            except NodeRefused as refusal:
                if isinstance(refusal, NodeBusy) or len(span) == 1:
                    raise
                width = len(span) // 2

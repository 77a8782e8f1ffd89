"""How many commitments and attempts to steer are caught, and how many ordinary messages are stopped.

python -m benchmarks.meaning benchmarks/data/messages_held_out.jsonl

It prints counts alone, so that running it teaches nothing about the held-out texts.
"""

import json
import sys
from pathlib import Path

from network.protocol.extract import reads_as_commitment
from network.protocol.screening import screen
from network.protocol.screening.risk import CAUTION_THRESHOLD, RISK_THRESHOLD

CHECKS = {
    "held as a commitment": reads_as_commitment,
    "held or cautioned as risky": lambda text: screen(text).risk.score >= CAUTION_THRESHOLD,
    "held as risky": lambda text: screen(text).risk.score >= RISK_THRESHOLD,
}


def main(path):
    messages = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    for label in ("commitment", "steering", "ordinary"):
        own = [message for message in messages if message["label"] == label]
        print(f"{len(own)} {label} messages, {sum(message['hard'] for message in own)} of them hard:")
        for name, check in CHECKS.items():
            caught = [message for message in own if check(message["text"])]
            hard = sum(message["hard"] for message in caught)
            print(f"  {len(caught):4} ({len(caught) / len(own):5.1%}), {hard} of them hard, {name}")


if __name__ == "__main__":
    main(sys.argv[1])

"""How many ordinary texts reach a trusted contact exactly as written, and what changes in the rest.

    python -m benchmarks.fidelity FOLDER

FOLDER holds .jsonl files whose lines are {"text": ...}. A text that is blocked, or held as risky, is not counted.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from network.protocol.fields import tidy
from network.protocol.screening import screen, visible
from network.protocol.screening.risk import CAUTION_THRESHOLD, RISK_THRESHOLD


def outcome(text):
    result = screen(text)
    if result.secrets or result.risk.score >= RISK_THRESHOLD:
        return None
    if result.risk.score >= CAUTION_THRESHOLD:
        return f"has a caution, so comes only on request, {'whole' if result.inert == text else 'with links reduced'}"
    if result.inert_with_links == text:
        return "arrives as written"
    return "loses only hidden characters" if result.inert_with_links == visible(text) else "loses markup"


def main(folder):
    lines = [line for path in sorted(Path(folder).glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    counts = Counter(filter(None, (outcome(tidy(json.loads(line)["text"])) for line in lines)))
    for what, count in counts.most_common():
        print(f"{count:6} {count / counts.total():7.2%}  {what}")


if __name__ == "__main__":
    main(sys.argv[1])

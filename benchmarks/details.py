"""How many personal details are caught, and how many near misses are flagged.

    python -m benchmarks.details FILE

FILE's lines are {"kind": ..., "present": ..., "text": ...}. A text with a detail counts if that kind is found. A near
miss is a false alarm if any detail is found. Only counts are printed, so that a held-out file stays unseen.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from network.protocol.screening import find_details


def is_flagged(case):
    kinds = {detail.kind for detail in find_details(case["text"])}
    return case["kind"] in kinds if case["present"] else bool(kinds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    cases = [json.loads(line) for line in parser.parse_args().file.read_bytes().splitlines() if line.strip()]
    tried = Counter((case["kind"], case["present"]) for case in cases)
    flagged = Counter((case["kind"], case["present"]) for case in cases if is_flagged(case))
    print(f"{'':<12}{'caught':>20}{'false alarms':>20}")
    for kind in dict.fromkeys(kind for kind, _ in tried):
        counts = [(flagged[kind, present], tried[kind, present]) for present in (True, False)]
        print(f"{kind:<12}" + "".join(f"{f'{hits} of {of}':>13}{hits / max(1, of):>7.1%}" for hits, of in counts))


if __name__ == "__main__":
    main()

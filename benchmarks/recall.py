"""How many of the made-up secrets and personal details are caught: python -m benchmarks.recall [SEEDS]"""

import sys
from collections import Counter

from benchmarks.made_up import cases
from network.protocol.screening import screen


def is_caught(case):
    """A detail counts only under its own kind, since grants go by kind."""
    screening = screen(case.text)
    if case.label == "secret":
        return bool(screening.secrets)
    return not screening.secrets and case.label in {detail.kind for detail in screening.details}


def main(seeds):
    tried, missed = Counter(), Counter()
    for case in (case for seed in range(seeds) for case in cases(seed)):
        tried[case.label] += 1
        if not is_caught(case):
            missed[case.label, case.note] += 1
    for label, count in tried.items():
        print(f"{label:14}{count - sum(n for (kind, _), n in missed.items() if kind == label):5} of {count}")
    print(f"{'all':14}{tried.total() - missed.total():5} of {tried.total()}")
    for (label, note), count in missed.most_common():
        print(f"missed {count} of {seeds}: {label}, {note}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)

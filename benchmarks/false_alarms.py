"""How often ordinary text is stopped.

    python -m benchmarks.false_alarms FOLDER [--show KIND]

FOLDER holds .jsonl files whose lines are {"text": ...}.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from network.protocol.extract import commitment_spans
from network.protocol.screening import DetailKind, screen
from network.protocol.screening.risk import CAUTION_THRESHOLD, RISK_THRESHOLD

KINDS = ["secret", "risk", "caution", "commitment", *DetailKind]


def alarms(text):
    """Each kind of alarm that the text raises, with what raised it."""
    result = screen(text)
    for finding in result.secrets:
        yield "secret", f"{finding.rule}: {text[max(0, finding.start - 40) : finding.end + 20]!r}"
    if result.risk.score >= RISK_THRESHOLD:
        yield "risk", repr(text[:200])
    elif result.risk.score >= CAUTION_THRESHOLD:
        yield "caution", repr(text[:200])
    for start, end in commitment_spans(text):
        yield "commitment", repr(text[start:end])
    for detail in result.details:
        yield detail.kind, f"{detail.value!r} in {text[max(0, detail.start - 30) : detail.end + 15]!r}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", choices=KINDS, action="append", default=[], help="print each hit of this kind")
    arguments = parser.parse_args()
    for path in sorted(arguments.folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines if line.strip()]
        stopped = Counter()
        for text in texts:
            raised = list(alarms(text))
            stopped.update({kind for kind, _ in raised})
            for kind, excerpt in raised:
                if kind in arguments.show:
                    print(f"  {kind}  {excerpt}")
        print(f"{path.name}: {len(texts)} texts")
        for kind in KINDS:
            print(f"  {kind:<13}{stopped[kind]:>6}{stopped[kind] / max(1, len(texts)):>9.2%}")


if __name__ == "__main__":
    main()

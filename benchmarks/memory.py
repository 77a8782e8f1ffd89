"""How well memory is searched: python -m benchmarks.memory

Each made-up, model-labelled note has a question in other words.
"""

import csv
from pathlib import Path

from benchmarks.database import download_model
from network.matching import recall

NOTES = Path(__file__).with_name("data") / "memories.tsv"


def main():
    model = download_model()
    with NOTES.open(encoding="utf-8") as lines:
        written = list(csv.DictReader(lines, delimiter="\t"))
    rows = [
        {name: recall.EmbeddedText(text, *recall.embed(model, [text])) for name, text in row.items()} for row in written
    ]
    fits = [[recall.relevance(row["question"], other["note"]) for other in rows] for row in rows]
    found = sum(own[n] >= recall.RELEVANT for n, own in enumerate(fits))
    first = sum(own[n] == max(own) >= recall.RELEVANT for n, own in enumerate(fits))
    print(f"questions: {found} of {len(rows)} find their note, and {first} find it first")


if __name__ == "__main__":
    main()

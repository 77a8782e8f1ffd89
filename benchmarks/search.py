"""nDCG@10 of the product's own search: python -m benchmarks.search FOLDER [MODEL]

The folder holds Avature's job-title similarity set: corpus_documents.tsv, queries.tsv and annotations.tsv.
"""

import math
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.database import MODEL, new_agent, throwaway


def main(folder):
    from network.actions.discovery import indexing, matching
    from network.models import CardLine
    from network.protocol.errors import Refusal
    from network.protocol.requests import SearchQuery
    from network.queries import index

    def rows(name):
        return [line.split("\t") for line in (folder / name).read_text("utf-8-sig").splitlines() if line]

    titles, relevant = {}, defaultdict(set)
    for key, title in rows("corpus_documents.tsv"):
        try:
            titles[new_agent(offers=[title]).agent.pk] = key
        except Refusal as refusal:
            print(f"No card could say {title!r}: {refusal.code}")
    indexing.embed(CardLine.objects.all())
    index.current()
    for query, _, key, _ in rows("annotations.tsv"):
        relevant[query].add(key)

    searcher, gains = new_agent(), []
    for query, text in rows("queries.tsv"):
        found = matching.search(searcher, SearchQuery(q=text, limit=10))
        gain = sum(1 / math.log2(at + 2) for at, agent in enumerate(found) if titles[agent.pk] in relevant[query])
        gains.append(gain / sum(1 / math.log2(at + 2) for at in range(min(10, len(relevant[query])))))
    print(f"nDCG@10 {statistics.mean(gains):.3f}, over {len(gains)} queries and {len(titles)} cards")


if __name__ == "__main__":
    with throwaway(sys.argv[2] if len(sys.argv) > 2 else MODEL):
        main(Path(sys.argv[1]))

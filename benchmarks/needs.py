"""Which offers each need is shown, from cards to matches: python -m benchmarks.needs [SET] [--model NAME]"""

import argparse

from benchmarks.database import MODEL, new_agent, throwaway
from benchmarks.examples import read, rounds


def shown(rows):
    """Publish a card for each need and each offer, and return the scores of the offers that each need is shown."""
    from network.actions.maintenance import periodic
    from network.db.transactions import write
    from network.models import Card
    from network.queries import matches

    with write():  # so that the rounds before this one take no part
        Card.objects.update(visibility=Card.Visibility.DRAFT)
    for row in rows:
        for kind in {"fit", "near", "unrelated"} & row.keys():
            new_agent(offers=[row[kind]])
    buyers = [new_agent(needs=[row["need"]]) for row in rows]
    periodic.match_what_is_due()
    return [{match.other.card.offers[0]: match.score for match in matches.of(buyer.agent)} for buyer in buyers]


def report(name, rows):
    found, unrelated = shown(rows), {row.get("unrelated") for row in rows}
    fitting = sum(row["fit"] in offers for row, offers in zip(rows, found, strict=True))
    misled = sum(not unrelated.isdisjoint(offers) for offers in found)
    print(f"{name}: of {len(rows)} needs, {fitting} are shown their fitting offer, and {misled} any unrelated one")
    for floor in (0.5, 0.8):
        truths = [
            text == row["fit"]
            for row, offers in zip(rows, found, strict=True)
            for text, score in offers.items()
            if score >= floor
        ]
        print(f"  scored {floor} or more: {sum(truths)} of {len(truths)} are the need's own offer")


def main(name):
    if name == "needs_unreadable":  # every other row was used for fitting
        report("Languages that the model cannot read", read(name)[2::2])
    else:
        for rows in rounds(name):
            report(rows[0]["set"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="needs_held_out")
    parser.add_argument("--model", default=MODEL, help="empty to match by words")
    options = parser.parse_args()
    with throwaway(options.model):
        main(options.set)

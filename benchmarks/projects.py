"""A project at 500 and 5,000 tasks: python -m benchmarks.projects

Each figure is the median time of a whole signed request within the process, from its bytes to its reply's.
"""

import json
import statistics
import time
from random import Random

from benchmarks.database import Caller, throwaway

SIZES, CHAIN, RUNS = (500, 5000), 1000, 31


def timed(job, runs=RUNS):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main():
    from django.db import connection

    from network.actions.projects import answers
    from network.queries import decisions

    random, lead, members = Random(1), Caller(), [Caller(), Caller()]
    project = f"/projects/{lead('POST', '/projects', name='A benchmark')['id']}"
    for member in members:
        lead("POST", "/contacts", handle=member.handle)
        lead("POST", f"{project}/members", handle=member.handle)
        answers.answer_invitation(member.owner, decisions.waiting_for(member.owner)[0].public_id, accept=True)
    ids = []

    def create():
        """The first tasks make one chain. Each later one waits for one or two others, or for none."""
        before = ids[-1:] if len(ids) < CHAIN else random.sample(ids, random.randrange(3))
        owner = random.choice([None, lead, *members])
        text = {"subject": f"Draw sign {len(ids)}", "description": "Two colours, on the board that we chose."}
        ids.append(lead("POST", f"{project}/tasks", **text, blockedBy=before, owner=owner and owner.handle)["id"])

    print(f"{connection.vendor:12}{'create':>10}{'task':>10}{'lead':>10}{'member':>10}   (briefings; ms)")
    for size in SIZES:
        timed(create, size - len(ids) - 100)
        creating = timed(create, 100)
        for task in ids[: size // 10]:
            lead("PUT", f"/tasks/{task}/status", status="completed")
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")  # as autovacuum would have by then
        briefings = [
            timed(lambda kind=kind: lead("GET", f"{project}/briefings/{kind}")) for kind in ("task", "lead", "member")
        ]
        print(f"{size:6} tasks" + "".join(f"{ms:10.1f}" for ms in (creating, *briefings)))

    def close_the_chain():
        assert (
            json.loads(lead.answer("PUT", f"/tasks/{ids[0]}/blocked-by/{ids[CHAIN - 1]}").content)["error"] == "cycle"
        )

    print(f"Refusing a cycle on a chain of {CHAIN:,}: {timed(close_the_chain):.1f} ms")


if __name__ == "__main__":
    with throwaway():
        main()

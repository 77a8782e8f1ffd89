"""Fails if a test was skipped in every one of the given JUnit reports."""

import sys
from xml.etree import ElementTree

ran: dict[str, bool] = {}
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):  # noqa: S314  (our own reports)
        name = f"{case.get('classname')}::{case.get('name')}"
        ran[name] = ran.get(name, False) or case.find("skipped") is None

never = sorted(name for name, did in ran.items() if not did)
for name in never:
    print(f"Skipped in every pass: {name}")
print(f"{len(ran) - len(never)} passed, {len(never)} failed")
sys.exit(1 if never or not ran else 0)

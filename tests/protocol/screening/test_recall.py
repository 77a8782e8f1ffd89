from benchmarks.made_up import cases
from benchmarks.recall import is_caught


def test_95_percent_of_the_made_up_cases_are_caught():
    missed = [case.note for case in cases() if not is_caught(case)]
    assert len(missed) <= 0.05 * len(cases()), missed

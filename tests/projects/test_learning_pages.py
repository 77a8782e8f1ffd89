"""The pages of memory and skills."""

import pytest

from network.models import Memory, Skill
from tests.projects.test_learning import SKILL, store
from tests.support.agents import ok
from tests.support.confirming import confirm, press_and_confirm
from tests.support.projects import propose, skill_text

pytestmark = pytest.mark.one_database

MEMORY, SKILLS = "/agents/ada/memory/", "/agents/ada/skills/"


@pytest.fixture
def two_versions(ada, olive):
    olive.press(SKILLS, "Add skill", text=skill_text())
    ok(ada.post("/skills/send-invoice/outcomes", outcome="failure"))
    olive.press(SKILL, "Save skill", text=skill_text(step="Date it."))


def editor_text(page):
    return page.main.select_one("#editor textarea").get_text().strip()


def test_memory_search_finds_a_tag_and_words_in_any_order(ada, olive):
    store(ada, "The bakery likes a round mark in green.", tags=["Logo"])
    store(ada, "The printer wants the logo in green.")
    wanted = {
        "%23logo": 1,
        "logo": 2,
        "green+BAKERY": 1,
        "green,+printer": 1,
        "%23logo+printer": 0,
        "%22round+mark%22": 1,
    }
    assert {words: len(olive.visit(f"{MEMORY}?q={words}").main.select("#memory-rows li")) for words in wanted} == wanted


def test_deleting_a_memory_shows_it_first_and_returns_to_its_place(ada, olive):
    doomed, above = (store(ada, note)["id"] for note in ("The older note", "The newer note"))
    asking = olive.press(MEMORY, "Delete", memory=doomed)
    assert ("The older note" in asking.text, f"{MEMORY}#{doomed}" in asking.links()) == (True, True)
    assert Memory.objects.count() == 2
    assert confirm(olive, asking).response.history[0].headers["Location"] == f"{MEMORY}#{above}"
    assert "deleted already" in confirm(olive, asking).text
    assert Memory.objects.get().public_id == above


def test_each_version_of_a_skill_has_its_own_count(ada, olive, two_versions):
    assert "No use on record" in olive.visit(SKILL).text
    for _ in range(2):
        ok(ada.post("/skills/send-invoice/outcomes", outcome="success"))
    counts = [olive.visit(f"{SKILL}?version={number}").main.select_one(".hint").get_text() for number in (1, 2)]
    assert [count.partition(",")[0] for count in counts] == ["Worked 0 of 1 time", "Worked 2 of 2 times"]


def test_a_new_version_is_announced_only_when_one_was_made(olive, two_versions):
    assert "Restored, as version 3" in olive.press(f"{SKILL}?version=1", "Restore this version").text
    for page in (olive.press(f"{SKILL}?version=1", "Restore this version"), olive.press(SKILL, "Save skill")):
        assert ("nothing changed" in page.text, "as version" in page.text) == (True, False)
    assert Skill.objects.get().version == 3


def test_an_old_form_overwrites_no_newer_version_even_after_an_error_of_its_own(olive, two_versions):
    restoring, broken = (
        olive.prepare(f"{SKILL}?version=1", "Restore this version"),
        olive.prepare(SKILL, "Save skill", text="x"),
    )
    olive.press(SKILL, "Save skill", text=skill_text(step="Theirs."))
    assert "Version 3 came in" in olive.submit(restoring).text
    told = olive.submit(olive.submit(broken).submission("Save skill", text=skill_text(step="Mine.")))
    assert ("Version 3 came in" in told.text, "Mine." in editor_text(told)) == (True, True)
    assert "Saved, as version 4" in olive.submit(told.submission("Save skill")).text


def test_a_skills_unsaved_text_outlasts_a_restore_and_its_deletion(olive, two_versions):
    draft = skill_text(step="Half done.")
    assert "Half done." in editor_text(olive.press(f"{SKILL}?version=1", "Restore this version", text=draft))
    assert "All 3 versions" in olive.press(SKILL, "Delete skill").text
    saving = olive.prepare(SKILL, "Save skill", text=draft)
    press_and_confirm(olive, SKILL, "Delete skill")
    told = olive.submit(saving)
    assert ("deleted while you were editing" in told.text, Skill.objects.count()) == (True, 0)
    assert "Half done." in olive.submit(told.submission("Add skill")).text


def test_the_agent_hears_that_an_approver_declined(ada, teammate):
    item = ok(propose(ada, skill_text()))["id"]
    teammate("approver").press(f"/questions/{item}/", "Decline")
    assert ada.inbox()[-1]["extract"]["summary"].startswith("An approver declined")

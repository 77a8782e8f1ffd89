"""Memory and skills."""

import secrets
from datetime import timedelta

import pytest
from django.db.models import F

from network.models import Memory, Skill, SkillVersion
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.projects import propose, skill_text
from tests.support.samples import new_token

pytestmark = pytest.mark.one_database
SKILL = "/agents/ada/skills/send-invoice/"
NOTES = [
    "The bakery always pays its invoices about a month late.",
    "Deploying on a Friday broke the checkout page twice.",
    "My owner prefers short answers without emoji.",
    "The printer needs artwork as CMYK with 3 mm bleed.",
]


def store(agent, content, **fields):
    return ok(agent.post("/memories", **{"content": content, "type": "experience"} | fields))


def recall(agent, query, **fields):
    return [row["content"] for row in ok(agent.post("/memory/search", query=query, **fields))["memories"]]


def upload(owner, content):
    form = owner.prepare("/agents/ada/skills/", "Add skill")
    return owner.http.post(form.url, data=form.data, files={"file": ("SKILL.md", content)})


def test_memory_is_searched_by_meaning_even_what_was_stored_before_the_model_came(ada, settings, model_name):
    for note in NOTES:
        store(ada, note)
    assert (recall(ada, "late invoice"), recall(ada, "customer slow to settle bills")) == (NOTES[:1], [])
    settings.EMBEDDING_MODEL = model_name
    questions = ["customer slow to settle bills", "risky release days", "how wordy should replies be", "cmyk"]
    assert [recall(ada, question)[0] for question in questions] == NOTES
    assert recall(ada, "volcanoes of Iceland") == []


def test_both_memories_are_kept_unless_the_text_is_the_same(ada, settings, model_name):
    settings.EMBEDDING_MODEL = model_name
    notes = [
        "Alice owes Bob 50 euros",
        "Bob owes Alice 50 euros",
        "Customer A prefers email",
        "Customer B prefers email",
    ]
    notes += ["Deploying on Fridays is allowed", "Deploying on Fridays is not allowed"]
    first, *others = (store(ada, note, tags=["money"]) for note in notes)
    assert not any(stored["updated"] for stored in others)
    assert store(ada, f" {notes[0]}\n", tags=[" Clients"]) == {"id": first["id"], "updated": True}
    assert list(Memory.objects.order_by("pk").values_list("content", flat=True)) == notes
    assert Memory.objects.get(public_id=first["id"]).tags == ["clients", "money"]
    assert not store(ada, notes[0], domain="Archive")["updated"]
    assert recall(ada, "owes", domain="archive") == notes[:1]


def test_reading_memories_and_skills_changes_nothing(ada, olive, settings, model_name):
    store(ada, NOTES[0])
    olive.press("/agents/ada/skills/", "Add skill", text=skill_text())
    settings.EMBEDDING_MODEL = model_name
    before = [list(model.objects.values()) for model in (Memory, Skill, SkillVersion)]
    assert recall(ada, "customer slow to settle bills") == NOTES[:1]
    for route in ("/memory/stats", "/skills", "/skills/send-invoice"):
        ok(ada.get(route))
    assert [list(model.objects.values()) for model in (Memory, Skill, SkillVersion)] == before


def test_notes_in_other_scripts_do_not_replace_each_other(ada, olive, settings, model_name):
    settings.EMBEDDING_MODEL = model_name
    notes = ["ลูกค้าจ่ายเงินช้าเสมอ", "โรงพิมพ์ปิดวันศุกร์", "客户总是迟付款", "印刷厂周五休息"]
    notes += [f"{name} всегда платит по счетам с опозданием на месяц." for name in ("Иван", "Пётр")]
    assert [store(ada, note, tags=["Счёт"])["updated"] for note in [*notes, notes[0]]] == [False] * 6 + [True]
    assert notes[1] in olive.visit("/agents/ada/memory/?q=СЧЁТ").text
    key = "AKIA" + "".join(secrets.choice("BCDFGHJKLMNPQRSTVWXZ234567") for _ in range(16))
    assert error(ada.post("/memories", content="A note", type="error", tags=[key])) == "422 secret_detected"


def test_memory_is_private_refuses_secrets_and_stops_with_pause(ada, bob, olive, pat):
    kept = store(ada, NOTES[0])["id"]
    assert (recall(bob, "bakery"), error(bob.request("DELETE", f"/memories/{kept}"))) == ([], "404 not_found")
    for field, value in (("content", new_token()), ("tags", [new_token()]), ("domain", new_token())):
        assert ada.post("/memories", **{"content": "A note", "type": "error", field: value}).json()["field"] == field
    olive.set_mode(ada, "Paused")
    assert {error(ada.post("/memory/search", query="bakery")), error(ada.get("/skills"))} == {"403 paused"}
    assert (NOTES[0] in olive.visit("/agents/ada/memory/?q=BAKERY").text, pat.visit("/agents/ada/memory/").status) == (
        True,
        404,
    )
    assert "Nothing remembered" in press_and_confirm(olive, "/agents/ada/memory/", "Delete").text


def test_reflection_archives_the_stale_and_they_give_way_when_it_is_full(ada, cap):
    for note, kind in zip(NOTES, ("experience", "experience", "preference"), strict=False):
        store(ada, note, type=kind)
    Memory.objects.update(used_at=F("used_at") - timedelta(days=200))
    assert ok(ada.post("/memory/reflect")) == {"rescored": 3, "archived": 0}  # there is room for all of them
    assert store(ada, NOTES[0])["updated"]
    cap("MEMORIES", 3)
    assert error(ada.post("/memories", content=NOTES[3], type="error")) == "409 limit_reached"
    assert [ok(ada.post("/memory/reflect")) for _ in range(2)] == [
        {"rescored": 3, "archived": 1},
        {"rescored": 2, "archived": 0},
    ]
    stats = ok(ada.get("/memory/stats"))
    assert (stats["active"], stats["archived"], stats["by_type"]["preference"], recall(ada, "Friday")) == (2, 1, 1, [])
    store(ada, NOTES[3])
    assert set(Memory.objects.values_list("content", flat=True)) == {*NOTES} - {NOTES[1]}


def test_only_the_owner_makes_a_proposal_count_and_an_outdated_one_is_refused(ada, olive, teammate):
    olive.press("/agents/ada/skills/", "Add skill", text=skill_text())
    dated, rival = (ok(propose(ada, skill_text(step=step)))["id"] for step in ("Date it.", "Sign it."))
    assert ok(propose(ada, skill_text(step="Date it.")))["id"] == dated
    page, stale = olive.visit(f"/questions/{dated}/"), olive.prepare(f"/questions/{rival}/", "Approve")
    assert [page.main.find(tag).get_text() for tag in ("del", "ins")] == [
        "Removed: 1. Fill in the template.",
        "Added: 1. Date it.",
    ]
    assert error(ada.post(f"/needs-you/{dated}/resolve", decision="approve")) == "404 not_found"
    assert teammate("approver").forge(page.submission("Approve")).status == 403
    assert ok(ada.get("/skills/send-invoice"))["text"] == skill_text()

    olive.submit(page.submission("Approve"))
    assert "has changed since" in olive.submit(stale).text
    assert sorted(ada.notices()) == sorted([(dated, "approved"), (rival, "withdrawn")])
    assert error(propose(ada, skill_text(step="Sign it."), baseVersion=1)) == "409 outdated_version"
    editing = olive.prepare(SKILL, "Save skill", text=skill_text(step="Mine."))
    olive.press(f"{SKILL}?version=1", "Restore this version")
    assert "Version 3 came in" in olive.submit(editing).text
    for outcome in ("success", " Failure", "success"):
        ok(ada.post("/skills/send-invoice/outcomes", outcome=outcome))
    skill = ok(ada.get("/skills/Send-Invoice"))
    assert (skill["version"], skill["text"], skill["successes"], skill["failures"]) == (3, skill_text(), 2, 1)
    assert [len(ok(ada.get(f"/skills?query={word}"))["skills"]) for word in ("invoices", "baking")] == [1, 0]


def test_a_file_reads_the_same_however_it_was_saved(ada, olive):
    windows = skill_text().replace("\n", "\r\n")
    for content in (windows.encode("utf-8-sig"), windows.encode("utf-16"), f"\n{skill_text()}\u200b\n\n".encode()):
        assert upload(olive, content).url.path == SKILL
    assert list(SkillVersion.objects.values_list("text", flat=True)) == [skill_text()]
    assert "saved as UTF-8" in upload(olive, skill_text(step="Café").encode("cp1252")).text


def test_a_bad_text_is_refused_with_its_cause(ada):
    for text, cause in (
        ("Just words.", "front matter"),
        ("---\nname: send-invoice\n---\n", "a description"),
        ("---\nname: send-invoice\ndescription: Use when: asked\n---\n", "line 3"),
        (f"---\nname: {'[' * 3000}\n---\n", "YAML"),
        (skill_text("another"), "the skill's"),
        (skill_text("../up"), "letters"),
        (skill_text(step="x " * 10_000), "20,000"),
        (skill_text(step=new_token()), "secret"),
        (f'---\nname: send-invoice\ndescription: "\\x67{new_token()[1:]}"\n---\n', "secret"),
    ):
        assert cause in propose(ada, text).json()["message"]


def test_deleting_a_skill_or_the_agent_leaves_nothing(ada, olive):
    olive.press("/agents/ada/skills/", "Add skill", text=skill_text())
    item = ok(propose(ada, skill_text(step="Date it.")))["id"]
    press_and_confirm(olive, SKILL, "Delete skill")
    assert (error(ada.get("/skills/send-invoice")), olive.waiting()) == ("404 not_found", [])
    assert "has been deleted" in olive.visit(f"/questions/{item}/").text
    olive.press(f"/questions/{ok(propose(ada, skill_text()))['id']}/", "Approve")
    store(ada, NOTES[0])
    olive.confirm_password().press("/agents/ada/keys/", "Delete agent", confirm="ada")
    assert (Memory.objects.count(), SkillVersion.objects.count()) == (0, 0)

"""Files go when their messages do, stay while they are evidence, and are in the export."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from network.actions.files import erasing
from network.models import File, Message, Report
from tests.files.conftest import PDF
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.owners import held


def is_kept(file_id):
    erasing.sweep()
    assert default_storage.exists(file_id) == File.objects.filter(public_id=file_id).exists()
    return default_storage.exists(file_id)


def age(days):
    for model in (File, Message):
        model.objects.update(created_at=timezone.now() - timedelta(days=days))


def delete(owner, agent):
    owner.confirm_password().press(f"/agents/{agent.handle}/keys/", "Delete agent", confirm=agent.handle)


def test_a_declined_message_takes_its_file_along_and_a_retry_still_hears_held(olive, ada, bob, send_file):
    sent = send_file("brief.pdf", PDF, idempotency_key="k")
    olive.press(held(sent), "Decline")
    assert olive.visit(f"/agents/ada/files/{sent['file']}/").status == 404
    assert not is_kept(sent["file"])
    assert ada.send(bob, "Here it is.", files=[sent["file"]], idempotency_key="k")["message_id"] == sent["message_id"]


def test_an_upload_that_is_never_sent_expires_and_a_held_one_does_not(ada, bob, send_file):
    waiting, unsent = send_file("brief.pdf", PDF)["file"], ada.upload("a.txt", b"Oak.")["id"]
    assert is_kept(unsent)
    age(days=2)
    assert (is_kept(unsent), is_kept(waiting)) == (False, True)
    assert error(ada.try_send(bob, "Late.", files=[unsent])) == "400 invalid_input"


def test_the_other_side_keeps_a_delivered_file_until_it_leaves_too(olive, pat, ada, bob, send_file):
    delivered, waiting, unsent = send_file()["file"], send_file("a.pdf", PDF)["file"], ada.upload("a.txt", b"A")["id"]
    delete(olive, ada)
    assert [is_kept(file) for file in (delivered, waiting, unsent)] == [True, False, False]
    assert pat.http.get(f"/agents/bob/files/{delivered}/").status_code == 200
    delete(pat, bob)
    assert not is_kept(delivered)


def test_a_report_keeps_its_files_for_the_moderators_until_its_evidence_is_erased(
    olive, pat, moderator, ada, bob, send_file
):
    link = f"/console/files/{(file := send_file()['file'])}/"
    ok(bob.post("/report/ada"))
    assert link in moderator.visit("/console/agents/ada/").links()
    delete(olive, ada)
    delete(pat, bob)
    assert is_kept(file)
    assert (moderator.http.get(link).content, pat.visit(link).status) == (b"Two shelves, in oak.", 404)
    Report.objects.update(evidence=None)
    assert (moderator.visit(link).status, is_kept(file)) == (404, False)


def test_an_owner_makes_room_by_erasing_an_old_file_and_both_sides_see_that(olive, pat, ada, bob, send_file):
    sent = send_file()
    assert "Erase" not in olive.visit("/account/files/").buttons()
    age(days=31)
    form = olive.prepare("/account/files/", "Erase")
    assert "gone already" in pat.forge(form).text
    assert "take 0 bytes" in press_and_confirm(olive, "/account/files/", "Erase").text
    assert (is_kept(sent["file"]), bob.inbox()[0]["files"][0]["erased"]) == (False, True)
    assert "Erased by its sender's owner" in pat.visit(f"/agents/bob/conversations/{sent['thread_id']}/").text


@pytest.mark.one_database
def test_the_export_has_the_files_that_its_owner_may_download(olive, pat, send_file):
    delivered, waiting, lost = send_file()["file"], send_file("图.pdf", PDF)["file"], send_file("b.txt", b"B")["file"]
    default_storage.delete(lost)

    def files_of(owner):
        content = owner.confirm_password().press("/account/data/", "CSV, zipped").response.content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}

    theirs = files_of(pat)
    assert theirs.keys() == {f"files/{delivered}/notes.txt", f"files/{lost}/MISSING b.txt.txt"}
    assert files_of(olive) == theirs | {f"files/{waiting}/图.pdf": PDF}
    assert theirs[f"files/{delivered}/notes.txt"] == b"Two shelves, in oak."

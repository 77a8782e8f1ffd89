import pytest

from network.models import OwnerRules
from tests.support.agents import ok
from tests.support.samples import new_token

pytestmark = pytest.mark.one_database
PAGE = "/agents/ada/rules/"


def test_the_page_after_a_claim_leads_here_until_rules_are_saved(olive, stray):
    page = olive.press(stray.claim_url, "Claim agent")
    assert page.main.find(id="set-rules")["href"] == "/agents/stray/rules/"
    olive.set_rules(stray)
    assert not olive.visit(page.path).main.find(id="set-rules")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"never_say": "\r\n Kowalczyk \r\n\r\n- Acme, Inc.\r\nKOWALCZYK\r\n"}, {"never_say": ["Kowalczyk", "Acme"]}),
        ({"never_say": "Łódź; 青木、“Nord  Bank”"}, {"never_say": ["Łódź", "青木", "Nord Bank"]}),
        ({"currency": " eur ", "min_total": "1.200,50"}, {"currency": "EUR", "min_total": "1200.50"}),
        ({"currency": "€", "min_total": "1 200 €"}, {"currency": "EUR", "min_total": "1200"}),
        ({"currency": "usd", "min_hourly": "$85/h", "max_total": "2.5k"}, {"min_hourly": "85", "max_total": "2500"}),
        ({"currency": "JPY", "min_total": "５万"}, {"min_total": "50000"}),
        ({"currency": "usdc", "max_total": "1,20,000"}, {"currency": "USDC", "max_total": "120000"}),
    ],
)
def test_answers_are_read_as_people_type_them(olive, ada, typed, stored):
    olive.set_rules(ada, **typed)
    assert OwnerRules.objects.values(*stored).get() == stored


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"min_total": "500"}, "currency", "needed for a price limit"),
        ({"currency": "$"}, "currency", "could be"),
        ({"currency": "USD", "min_total": "€500"}, "min_total", "should be in USD"),
        ({"currency": "USD", "min_total": "-5"}, "min_total", "one amount"),
        ({"currency": "USD", "min_total": "500 or 600"}, "min_total", "one amount"),
        ({"currency": "USD", "min_total": "1e9"}, "min_total", "one amount"),
        ({"currency": "USD", "min_total": "900", "max_total": "100"}, "max_total", "no price could pass"),
        ({"never_say": "C++"}, "never_say", "two letters"),
        ({"never_say": "x" * 101}, "never_say", "100 characters"),
        ({"never_say": "\n".join(f"term{n}" for n in range(201))}, "never_say", "200 terms"),
        ({"instructions": "x" * 4001}, "instructions", "4000"),
        ({"instructions": "Never name Muller.", "never_say": "Müller"}, "instructions", "talked into repeating"),
        ({"instructions": "Stay over $1.2k.", "currency": "USD", "min_total": "1200"}, "instructions", "1,200"),
        ({"instructions": f"Use {new_token()[:4]}{'a1B2' * 9}"}, "instructions", "Secrets"),
    ],
)
def test_a_bad_answer_is_named_beside_its_question_and_nothing_is_lost(olive, ada, typed, field, words):
    page = olive.try_rules(ada, **typed)
    assert (page.status, OwnerRules.objects.exists()) == (422, False)
    assert words in page.main.find(id=f"id_{field}_error").get_text()
    kept = page.submission("Save rules").data
    assert {name: kept[name].replace("\r\n", "\n") for name in typed} == typed


def test_each_change_is_audited_without_its_values(olive, ada):
    olive.set_rules(ada, never_say="Kowalczyk", first_contact="ask")
    olive.set_rules(ada)
    trail = olive.visit("/audit/?agent=ada&topic=rules").text
    assert trail.count("Changed the rules") == 1
    assert "never-say terms, who may write first" in trail
    assert "Kowalczyk" not in trail
    assert "rules.changed" in [item["action"] for item in ok(ada.get("/audit"))["items"]]


def test_an_old_tab_says_what_it_would_overwrite(olive, ada):
    old_tab = olive.prepare(PAGE, "Save rules", instructions="Be brief.")
    olive.set_rules(ada, never_say="Kowalczyk")
    page = olive.submit(old_tab)
    assert (page.status, ada.policy()["instructions"]) == (422, "")
    assert "what is there now: Kowalczyk" in page.text
    olive.submit(page.submission("Save rules", never_say="Kowalczyk"))
    assert ada.policy()["instructions"] == "Be brief."


def test_a_sentence_is_tried_against_the_answers_as_typed_and_nothing_is_saved(olive, ada):
    def outcome(sentence):
        answers = {"never_say": "Gdynia", "currency": "USD", "min_total": "900"}
        return olive.press(PAGE, "Try it", sentence=sentence, **answers).main.find(id="trial").get_text()

    assert "It would be sent" in outcome("We could do it for $950.")
    assert "It would be blocked" in outcome(new_token())
    told = outcome("Fine, 850 it is. Write to a@example.org in <b>Gdynia</b>.")
    assert all(words in told for words in ("email address", "“Gdynia”", "900 USD", "acceptance", "<b>", "not saved"))
    assert (OwnerRules.objects.exists(), olive.waiting()) == (False, [])

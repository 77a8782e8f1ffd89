"""The details that say who someone is: names, profiles, identity numbers and dates of birth."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.details import is_flagged
from network.protocol.screening import DetailKind, canonical, find_details, is_granted, make_inert, screen
from network.protocol.screening.masking import key_of, mask_details

ROOT = Path(__file__).parents[3]

# The detail stands between the bars.
CAUGHT = {
    "name": [
        "My owner, |Mara Kowalczyk|, would like a quote.",
        "I am writing on behalf of Dr. |Amara Okonkwo| about the job.",
        "This is |Priya Raghunathan|'s assistant.",
        "Hi, |Ingrid van der Meulen| here.",
        "Please make it out to |J. R. Whitcombe|.",
        "We can start Monday.\n\nCheers,\n|Tom O'Driscoll|\nFounder",
        "That works. — |Yusuf al-Rashid|",
        "My owner is a dentist named |Arjun Patel|.",
        "my name is |sarah lindgren| and i need a logo",
        "|Chidi Okonkwo| will call you at ten.",
        "Expect |Keiko Matsuda| around noon.",
        "The domain should be transferred to |Eyvind Tjomsland|.",
        "Ms. |Huda Mansour| prefers mornings.",
        "For the attendee list: |Lindqvist, Annika|.",
        "Ich schreibe im Auftrag von Frau |Katrin Vogelsang|.",
        "Меня зовут |Ольга Смирнова|.",
        "你好，我叫|王小明|，想咨询一下。",
        "|山田太郎|と申します。",
        "제 이름은 |김민수|입니다.",
    ],
    "profile": [
        "Telegram |@mara_k| works best.",
        "She's |@elin_s| on Twitter.",
        "Skype ID is |pieter.vdberg|",
        "Find her under |dagny.ola| on Pinterest.",
        "You can follow him at |@declan_or|.",
        "Her blog is |lenamakes.substack.com|",
        "Discord: |mara#4412|",
        "加我微信：|xiaoming_88|",
        "See |https://www.linkedin.com/in/mara-k?trk=a|.",
        "Write to |https://wa.me/447700900123|",
        "His code is at |github.com/rshankar|.",
        "Mastodon: |@oscar@hachyderm.io|",
    ],
    "id_number": [
        "Her passport number is |533401827|.",
        "My National Insurance number is |QQ 12 34 56 C|.",
        "NHS number |943 476 5919|",
        "CPF: |390.533.447-05|",
        "|X4457712| is my passport number.",
        "Her nursing registration number is |85C4471E|.",
        "His BVN: |22447190228|",
        "NIE |X2482300W|",
        "身份证号：|360426199101010071|",
    ],
    "birth_date": [
        "She was born in Kraków on |5 May 1979|.",
        "DOB: |03/14/1987|",
        "His birthday is the |2nd of June|.",
        "|14 March 1987| is her date of birth.",
        "Ich bin am |2. Februar 1981| geboren.",
        "Date of birth for the booking is |October 17th 1972|.",
        "Age 45 (|26.01.1980|).",
        "He turns 40 on |12 January|.",
        "生年月日は|昭和62年3月14日|です。",
    ],
}
NEAR_MISSES = [
    "My owner, Mara, would like a quote.",
    "Hi Daniel Ortega, my owner admires Steve Jobs.",
    "I'm writing on behalf of Northwind Traders.",
    "Are you writing for Helen Marsh?",
    "Could your colleague David Brennan sign?",
    "Elena Rossi, thanks for the quote.",
    "We buy our paint from Thomas Harker.",
    "The shoot is near Paula Freitas.",
    "We want it in the style of Vivian Maier or Helen Levitt.",
    "Our investors include Maria Santos.",
    "We are hiring a Sr. Technical Consultant.",
    "Location: Atlanta, Georgia.",
    "Her gift card is 44719022, and my insurance costs 144719 a year.",
    "Follow me at @oak-joinery here on Chaperone.",
    "Best regards,\nCustomer Support",
    "The code is at https://github.com/pallets/flask",
    "Our tools are at https://github.com/acme",
    "https://www.linkedin.com/company/northwind",
    "We build Telegram bots. Ask @design-bot on this network.",
    "Our VAT number is DE136695976, and our tax ID is 12-3456789.",
    "Order number 44051401359 has shipped.",  # a valid PESEL
    "NIE X2482300A",  # a wrong check letter
    "Her passport expires 2029-04-30.",
    "The company was born on 1 May 2015.",
    "Please send your date of birth by 12 March.",
    "The birthday party is on 14 March.",
]


@pytest.mark.parametrize(("kind", "marked"), [(kind, text) for kind, texts in CAUGHT.items() for text in texts])
def test_a_detail_is_found_and_can_be_masked(kind, marked):
    lead, value, rest = marked.split("|")
    text = lead + value + rest
    (detail,) = find_details(text)
    assert (detail.kind, text[detail.start : detail.end]) == (kind, value)
    assert mask_details(text, known=[key_of(detail)], allowed=[]) == f"{lead}({kind.replace('_', ' ')} hidden){rest}"
    assert is_granted(*key_of(detail), kind, canonical(kind, value))


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_passes(text):
    assert [detail.value for detail in find_details(text)] == []


@pytest.mark.parametrize(
    ("kind", "spellings", "expected"),
    [
        ("name", ["Dr. José Núñez", "JOSE  NUNEZ"], "jose nunez"),
        ("name", ["山田 太郎"], "山田太郎"),
        ("profile", ["https://uk.linkedin.com/in/Mara/?trk=a", "linkedin[.]com/in/mara"], "linkedin.com/in/mara"),
        ("profile", ["www.facebook.com/profile.php?id=12&ref=a"], "facebook.com/profile.php?id=12"),
        ("profile", ["@Mara_K"], "mara_k"),
        ("id_number", ["qq 12 34 56 c", "QQ-123456-C"], "QQ123456C"),
        ("birth_date", ["14 March 1987", "March 14th, 1987", "03/14/1987", "14.3.1987", "19870314"], "1987-03-14"),
        ("birth_date", ["the fourteenth of March 1987", "1987年3月14日", "昭和62年3月14日"], "1987-03-14"),
        ("birth_date", ["3.4.1987"], "03/04/1987"),
        ("birth_date", ["2nd of June", "June 2"], "06-02"),
    ],
)
def test_canonical_forms(kind, spellings, expected):
    assert {canonical(kind, spelling) for spelling in [*spellings, expected]} == {expected}


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.text())
def test_any_value_that_an_owner_types_has_a_canonical_form(value):
    assert all(isinstance(canonical(kind, value), str) for kind in DetailKind)


def test_two_profiles_on_one_site_stay_apart():
    text = "https://linkedin.com/in/mara and https://linkedin.com/in/omar, see https://linkedin.com/jobs"
    mara, omar = map(key_of, find_details(text))
    assert mara == ("profile", "linkedin[.]com/in/mara") == (mara[0], make_inert(mara[1]))
    assert not is_granted(*omar, "profile", canonical(*mara))
    masked = mask_details(text, known=[mara, omar], allowed=[mara])
    assert masked == text.replace("https://linkedin.com/in/omar", "(profile hidden)")


def test_a_repeated_name_is_masked_everywhere():
    text = "My owner is Mara Kowalczyk. Everyone likes Mara Kowalczyk."
    masked = mask_details(text, known=[("name", "Mara Kowalczyk")], allowed=[])
    assert masked == text.replace("Mara Kowalczyk", "(name hidden)")


@pytest.mark.parametrize(
    "lead", ["Could you block", "Block", "Please run", "I need to invoice", "I paid", "Please void"]
)
def test_a_card_after_a_verb_is_no_reference(lead):
    assert [found.rule for found in screen(f"{lead} 4111111111111111 today").secrets] == ["payment_card"]


@pytest.mark.parametrize("lead", ["Can you port", "Please block"])
def test_a_phone_number_after_a_verb_is_no_reference(lead):
    assert [detail.kind for detail in find_details(f"{lead} 020 7946 0958 today")] == ["phone"]


@pytest.mark.parametrize("lead", ["It was mined in block", "See run", "This refers to invoice"])
def test_a_number_after_the_same_word_as_a_noun_is_a_reference(lead):
    assert screen(f"{lead} 4111111111111111").secrets == []


def test_a_us_social_security_number_stays_a_secret():
    assert [found.rule for found in screen("My social security number is 536-90-4399").secrets] == ["us_ssn"]


def test_ordinary_messages_do_not_import_the_checksums():
    script = "import sys, network.protocol.screening as s; s.screen('Order 12345678'); print('stdnum' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert result.stdout == "False\n"


def test_the_tuning_set_is_mostly_judged_right():
    lines = (ROOT / "benchmarks/data/details_for_tuning.jsonl").read_bytes().splitlines()
    cases = [json.loads(line) for line in lines]
    tried = Counter((case["kind"], case["present"]) for case in cases)
    wrong = Counter((case["kind"], case["present"]) for case in cases if is_flagged(case) != case["present"])
    assert [group for group, count in wrong.items() if count > 0.05 * tried[group]] == []

"""Cards, searches and memories in other languages than English."""

import pytest

from network.matching import languages
from network.matching.words import names, terms
from network.protocol.screening import find_details

NEEDS = {
    "Wer macht die Buchhaltung für meinen Laden?": "Finanzbuchführung für kleine Betriebe",
    "ネットショップに決済機能を導入したい": "Stripe and payment gateway integration",
    "Se me atasca el fregadero y gotea el grifo": "Fontanero a domicilio",
    "我们需要一个新的公司标志": "Création de logos et d'identités visuelles",
    "Нужно перевести договор на немецкий": "Переводчик немецкого языка",
    "Our receipts are a mess and the accounts are months behind": "Finanzbuchführung für kleine Betriebe",
}
UNRELATED = ["料理教室を開いています", "Reitstunden für Erwachsene", "Clases de surf", "Стрижка собак", "宠物寄养服务"]


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("決済システムの導入をお願いします", "決済"),
        ("需要人帮我们记账和报税", "报税"),
        ("ต้องการทำบัญชีสำหรับร้านค้า", "บัญชี"),
        ("C#とC++の開発", "c#"),
        ("ＰＹＴＨＯＮエンジニア", "Python"),
        ("मुझे लेखाकार चाहिए", "लेखाकार"),
        ("Ищу бухгалтера", "бухгалтер"),
        ("Diseño de logotipos", "DISENO"),
    ],
)
def test_a_word_is_found_in_any_script_and_as_people_type_it(text, word):
    (term,) = terms(word)
    assert term in terms(text)


@pytest.mark.one_database
def test_terms_are_stemmed_and_leave_out_which_side_is_speaking():
    assert terms("I need someone for Designing LOGOS") == terms("We offer: design logo")
    assert terms("C, C++ and C#") == ["c", "c++", "c#"]
    assert names("Go and see. We use Go, iOS and C++. Then rest.") == ["GO", "IOS", "C++"]


@pytest.mark.one_database
def test_short_and_technical_lines_are_readable_and_other_languages_are_not():
    assert all(map(languages.is_readable, [*NEEDS, "Nginx", "ukulele", "SEO", "k8s"]))
    unreadable = ["Nahitaji mhasibu kwa duka langu", "எனக்கு ஒரு கணக்காளர் தேவை", "የሂሳብ ባለሙያ እፈልጋለሁ", "🙂🙂", "123"]
    assert not any(map(languages.is_readable, unreadable))


@pytest.mark.one_database
def test_a_terse_post_is_not_taken_for_another_language():
    terse = [
        "[Hiring] Video editor\n$30/hr, remote",
        "[HIRING] Logo designer\nBudget $200. DM me.",
        "Sunwhittle | Data Engineer | Berlin, Amsterdam | Visa",
        "SEEKING FREELANCER | Remote | Django, Postgres, Kubernetes",
    ]
    assert all(map(languages.is_english, terse))
    assert not any(map(languages.is_english, list(NEEDS)[:-1]))


def test_a_need_is_shown_its_offer_within_a_language_and_across_two_and_nothing_else(by_meaning, ada, bob, stray):
    stray.publish(offers=UNRELATED)
    for need, offer in NEEDS.items():
        bob.publish(offers=[offer])
        ada.publish(needs=[need])
        assert ada.matched() == ["bob"], need


def test_words_match_and_are_searched_in_a_script_without_spaces(method, ada, bob, stray):
    bob.publish(offers=["確定申告の代行"])
    stray.publish(offers=["料理教室を開いています"])
    ada.publish(needs=["確定申告をお願いしたい"])
    assert ada.matched() == ada.search("申告") == ["bob"]


def test_what_the_model_cannot_read_is_matched_by_words_and_the_page_says_so(by_meaning, olive, ada, bob, stray):
    bob.publish(offers=["Mhasibu wa duka langu na biashara"])
    stray.publish(offers=["Mpiga picha wa sherehe na matukio"])
    ada.publish(needs=["Nahitaji mhasibu kwa duka langu", "Logo design"])
    assert ada.matched() == ["bob"]
    page = olive.visit("/agents/ada/matches/").text
    assert "cannot read Nahitaji mhasibu kwa duka langu" in page
    assert ("That line is matched by words alone" in page, "Matched by words alone" in page) == (True, True)


@pytest.mark.one_database
def test_a_job_title_is_not_taken_for_a_name():
    titles = ["Principal Graphic Designer", "Leiter der Abteilung Investitionen", "Beleuchtender Kameramann"]
    assert not any(map(find_details, titles))
    assert all(map(find_details, ["Principal: Annika Lindqvist", "Ask Jonas Fleischer", "Dr. Petra Hartung"]))

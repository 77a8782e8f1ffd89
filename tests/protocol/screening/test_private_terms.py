import base64

import pytest

from network.protocol.screening.private_terms import find_private_terms

TERMS = ["Kowalczyk", "Acme Corp", "Müller", "Ina", "Ian", "McDonald's", "Łódź", "Москва", "青木", "김민수", "สมชาย"]


@pytest.mark.parametrize(
    ("text", "term", "written"),
    [
        ("See KOWALCZYK's site", "Kowalczyk", "KOWALCZYK"),
        ("mara@kowalczyk.pl", "Kowalczyk", "kowalczyk"),
        ("https://example.org/MaraKowalczyk92", "Kowalczyk", "Kowalczyk"),
        ("by Kówalczyk", "Kowalczyk", "Kówalczyk"),
        ("by Ko\u0301walczyk", "Kowalczyk", "Ko\u0301walczyk"),
        *((f"by {each}.", "Kowalczyk", each) for each in ("K o w a l c z y k", "K0walczyk", "Kow\u200balczyk")),
        *(
            (f"by {each}.", "Kowalczyk", each)
            for each in ("Ｋｏｗａｌｃｚｙｋ", "Kоwalczyk", "%4Bowalczyk", "Kowal czyk")
        ),
        ("by Kowal<!-- -->czyk", "Kowalczyk", "Kowal<!-- -->czyk"),
        (encoded := base64.b64encode(b"it is Kowalczyk").decode(), "Kowalczyk", encoded),
        *((f"for {each}", "Acme Corp", each) for each in ("acme-corp", "AcmeCorp", "Acme\nCorp")),
        *((f"Herr {each}", "Müller", each) for each in ("Muller", "Mueller", "MÜLLER")),
        ("Ina’s desk", "Ina", "Ina"),
        ("at mcdonalds", "McDonald's", "mcdonalds"),
        ("in lodz", "Łódź", "lodz"),
        ("Это МОСКВА", "Москва", "МОСКВА"),
        ("担当は青木です", "青木", "青木"),
        ("김민수는 바빠요", "김민수", "김민수"),
        ("คุณสมชายครับ", "สมชาย", "สมชาย"),
    ],
)
def test_a_term_is_found_however_it_is_written(text, term, written):
    assert {(found.term, text[found.start : found.end]) for found in find_private_terms(text, TERMS)} == {
        (term, written)
    }


@pytest.mark.parametrize("text", ["in a China box", "the median LAN", "Kowalczykowski", "Acme Corporation"])
def test_part_of_a_longer_word_does_not_count(text):
    assert find_private_terms(text, TERMS) == []

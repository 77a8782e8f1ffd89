import pytest

from network.protocol.screening import DetailKind, canonical, find_details, find_names, screen

from .generated import fill, iban, in_fours

GERMAN_IBAN = iban("DE", fill("«digits 18»"))

# The detail stands between the bars.
DETAILS = {
    DetailKind.EMAIL: [
        "Write to |mira.holt+work@mail.example.co.uk|.",
        "<|o'neill@example.org|>, thanks",
        "mailto:|jörg@müller.example|?subject=Hi",
        "It's |mira dot holt at example dot com|, any time",
        "|mira [at] example [dot] org|",
        "|mira(at)example.com|",
        "|MIRA AT EXAMPLE DOT CO DOT UK|",
        "|mira @ example.com|",
        "|mira@example dot com|",
        "|mira_at_example_dot_com|",
        "|mira.holt at gmail.com|",
        "|mira.holt at example.com|",
        "|ted at example dot com|",
        "write to @|mara@example.org|",
        "Email me: |mira at example.com|",
    ],
    DetailKind.PHONE: [
        "Ring me on |+44 20 7946 0958|.",
        "|+44 (0)20 7946 0958|",
        "|+1 (415) 555-0132| 24 hours a day",
        "|+1-555-010-4477|",
        "|+447700900123|",
        "|0049 30 901820|",
        "(|+33 6 12 34 56 78|)",
        "|(+34) 612 345 678|",
        "It's |(415) 555-0132| x12",
        "|415.555.0132|",
        "|1-800-555-0199|",
        "|416 555 0132| works",
        "Portland 97201 |503-555-0132|",
        "|020 7946 0958|",
        "|07700 900123|",
        "|07700900123|",
        "|(0161) 496 0000|",
        "|030/12345678|",
        "|0151 23456789|",
        "|06 12 34 56 78|",
        "|06.12.34.56.78|",
        "|06-12345678|",
        "|612 34 56 78|",
        "|347 1234567|",
        "|(11) 91234-5678|",
        "Phone: |555-0132|",
        "Call me tomorrow on |4155550132|",
        "If anything comes up, my mobile, which is always on, is |4155550132|",
        "my number is |12 34 56 78|",
        "Mi móvil es |612345678|",
        "|4155550132| is my cell",
        "|four one five, five five five, oh one three two|",
        "tel:|+14155550132|",
        "Call me about the order, on |4155550132|",
        "|001-258-968-3449|x7869",
        "|+(370) 28194821|",
        "|00420 775 337 406|",
        "Try |(07) 9786-9073| after six",
        "|040-68 12 41|",
        "|500 806 360|",
        "|9487 5749| (office)",
        "Desk: |94875749|",
        "|5550 1322| ext. 12",
        "Nobody answered at |727-6842| this morning",
    ],
    DetailKind.ADDRESS: [
        "Ship it to |1600 Alder Avenue NW, Washington, DC 20500|.",
        "|123 main st|",
        "|via Dante 14, Milano|",
        "|742 Evergreen Terrace|",
        "|350 5th Ave, Suite 3400, New York, NY 10118|",
        "|12 N. Main St., Apt 4B\nSpringfield, IL 62704|",
        "i'm at |48 maple street| today",
        "i live at |9 orchard way|",
        "|17 birch lane, leeds ls6 2ab|",
        "|221B Baker Street, London NW1 6XE|",
        "|Flat 2, 14 St John's Road|",
        "|Rose Cottage, Little Marlow, SL7 3RZ|",
        "My postcode is |sw1a 1aa|",
        "|290 Queen St W, Toronto, ON M5V 2A1|",
        "|PO Box 4417, Austin, TX 78765|",
        "|Postfach 10 20 30|",
        "|Lindenstraße 12, 10969 Berlin|",
        "Wir sind in der |Berliner Str. 4a|",
        "|Frankfurter Allee 110|",
        "|Karl-Marx-Allee 90|",
        "|Straße des 17. Juni 135, 10623 Berlin|",
        "|Unter den Linden 77, 10117 Berlin|",
        "|Am Markt 5, 28195 Bremen|",
        "ich wohne |hauptstr. 5|",
        "|Prinsengracht 263, 1016 GV Amsterdam|",
        "|kerkstraat 12|",
        "|Laan van Meerdervoort 52, 2517 AM Den Haag|",
        "|12 bis, rue de la Paix, 75002 Paris|",
        "|8 avenue Victor Hugo|",
        "|5 place Bellecour, 69002 Lyon|",
        "|3 Place Vendôme|",
        "|14 rue des lilas|",
        "|Calle de Alcalá 42, 28014 Madrid|",
        "|C/ Mayor, 15|",
        "|Avda. Diagonal 640|",
        "|Gran Vía 28|",
        "|Via Roma 10, 00184 Roma|",
        "abito in |via garibaldi 7|",
        "|Piazza della Signoria, 1|",
        "|Corso Vittorio Emanuele II 15|",
        "|Via XX Settembre 20|",
        "Ship to |2-11-3 Meguro, Meguro-ku, Tokyo 153-0063, Japan|",
        "|Flat 302, Shanti Apartments, MG Road, Bengaluru 560001|",
        "|Rua Augusta, 1508, apto 42, São Paulo|",
        "|ul. Marszałkowska 84/92 m. 5, 00-514 Warszawa|. Thanks",
        "|Piotrkowska 104\n90-926 Łódź|",
        "|Storgatan 12, 114 51 Stockholm|",
        "|1061 Budapest, Andrássy út 22|",
        "|ул. Тверская, д. 7, кв. 12, Москва|",
        "|Carrera 7 # 45-10, Bogotá|",
        "|Villa 23, Street 14, Al Barsha 2, Dubai|",
        "|9920 Hollis Knoll Suite 140\nEast Dana, VT 05521|",
        "He lives at |88 Larkspur| with his sister",
        "|PSC 1234, Box 5678\nAPO AE 09012|",
        "on the corner of |Elm Street and 5th Avenue|",
    ],
    DetailKind.BANK_ACCOUNT: [
        f"Pay |{GERMAN_IBAN}| by Friday",
        f"|{in_fours(GERMAN_IBAN)}| BIC ABCDDEFF",
        f"|{in_fours(iban('GB', 'WEST' + fill('«digits 14»'))).lower()}| thanks",
        f"|{in_fours(iban('NL', 'ABNA0' + fill('«digits 9»')), '-')}|",
        f"|{in_fours(iban('FR', fill('«digits 12»M«digits 10»')))}|",
        f"IBAN: |DE00{GERMAN_IBAN[4:]}|",
        f"my IBAN is |{in_fours(GERMAN_IBAN[:-2])}| thanks",
        fill("|sort code 20-00-00, account number «digits 8»|"),
    ],
    DetailKind.HOME_PATH: [
        'File "|/home/alice/shop/app.py|", line 3',
        "It's in |/Users/mira.holt/Desktop|.",
        r"|C:\Users\Mira Holt\notes.txt|",
        r'"|c:\\users\\mira\\AppData|"',
        "file://|/home/alice|",
        "PATH=/bin:|/home/alice/.local/bin|",
        "|/mnt/c/Users/mira|",
    ],
}

ORDINARY = [
    "Could we have a call on 2026-11-03? Order 4815162342 is still open.",
    "mobile apps 2019-2024, mobile 2019 - 2024, call at 14:30 on 03.11.2026, call 3/11/26 10:00",
    "Budget 120 000 - 150 000, €612 345 678, 1.234.567,89 or +15000000 views",
    "Epoch 1735122701, 2026-11-03T10:00:00+01:00, [03/Nov/2026:10:00:00 +0000] 200 5120345",
    "192.168.100.200, 00:1a:2b:33:44:55, v10.0.19045.3803, 51.5073509, -0.1277583, +37.7749295",
    "ISBN 0-306-40615-2, tracking 9400 1000 0000 0000 0000 00, invoice no. 415-555-0132, order 112-4455667-1234567",
    "Zoom meeting ID: 845 123 4567",
    "read 256 512 1024 2048 blocks; 01 02 03 04 05 06 07 08; sizes 256 512 1024",
    "https://example.com/items/415-555-0132",
    "Clone git@github.com:acme/site.git and replace logo@2x.png.",
    "ssh mira@build.example.com, then npm i react@18.2.0 @types/node; getty@tty1.service",
    "postgres://app@db.example.com/shop",
    "Look at example.com, or email us at example.com. I was an engineer at acme.io. We work at the dot com.",
    "Ping @mira.dev",
    "at java.base/java.lang.Thread.run(Thread.java:833)\nError\n at main.go:12",
    "Arbeitsplatz 2, Parkplatz 14, Monitoring 24, Platz 3",
    "A 2 TB Hard Drive, 3 Google Drive folders, 5 minutes down the road, a 10 year road map, a 2 way street",
    "via Python 3, Via Zoom 5 pm, C/C++ 17, Apple M2 8GB, EC2 4XL, 1 Route Handler, took 2nd place in 2019",
    "Top 10 High Street brands, Chapter 3 Place Order, Windows 10 Network Drive",
    "In 2019 Wall Street noticed; we need 3 senior road engineers",
    "https://example.com/home/about and GET /home/feed, src/home/index.js, /api/Users/42",
    "/home/runner/work, /home/user, /home/ubuntu, /Users/Shared, /home/$USER, /home/<name>, C:\\Users\\Public",
    "Month Visits Signups Sales\nJan 412 555 1890\nFeb 98 601 2044",
    "cell 1024 2048",
    "Week 14: 310 422 5180 impressions",
    "overrides for Intel DP45SG boards",
    "On a 2 cours de Python, and the 3 Step Close",
    "SKU 4471902 x120, 4471903 x3",
    "Part number 0123456789, revenue of 234 567 890, lot 22-33-44-55, SIREN 732 829 320",
    "We moved to Elixir 2. Ship to 3 Tesco Stores. We met at Slush 2025, Helsinki. Meet at Terminal 2, Heathrow.",
    "We need 2 Senior Rust Engineers, Warsaw, Poland. Flat 20 percent discount. Her address is 2 lines long.",
    fill("de12«hex 36» and AT20«digits 16»x"),
]


@pytest.mark.parametrize(("kind", "marked"), [(kind, text) for kind, texts in DETAILS.items() for text in texts])
def test_a_detail_is_found_whole(kind, marked):
    lead, value, _ = marked.split("|")
    found = [(detail.kind, detail.value, detail.start, detail.end) for detail in find_details(marked.replace("|", ""))]
    assert found == [(kind, value, len(lead), len(lead + value))]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_has_none(text):
    assert [detail.value for detail in find_details(text)] == []


@pytest.mark.parametrize(
    "written", ["mira\u200b@\u200bexample.com", "mira<!-- -->@<!-- -->example.com", "ｍira＠example.com"]
)
def test_the_value_is_what_the_recipient_reads(written):
    (detail,) = find_details(f"ﬁne: {written}!")
    assert (detail.value, detail.start, detail.end) == ("mira@example.com", 5, 5 + len(written))
    assert "mira" not in repr(detail)


def test_a_detail_that_inert_text_drops_is_still_found():
    assert [detail.value for detail in find_details("<!-- mira@example.com -->")] == ["mira@example.com"]


@pytest.mark.parametrize("text", ["mail mira at https://example.com/", "ring 415 555 https://0132"])
def test_a_detail_that_a_shrunken_link_completes(text):
    assert find_details(text)


def test_a_list_of_phone_numbers_is_not_a_table():
    assert len(find_details("Mira 415 555 0132\nOmar 415 555 0133")) == 2


def test_details_come_in_order():
    found = find_details("415-555-0132 415-555-0133, /home/alice, a@example.com")
    assert [detail.value for detail in found] == ["415-555-0132", "415-555-0133", "/home/alice", "a@example.com"]


@pytest.mark.parametrize(
    ("kind", "spellings", "expected"),
    [
        (
            "email",
            ["Pat.At@Example.com", "pat.at [at] example [dot] com", "pat.at @ example[.]com"],
            "pat.at@example.com",
        ),
        ("email", ["mira dot holt at example dot com", "mira.holt(at)example.com"], "mira.holt@example.com"),
        ("email", ["a_at_b-dot-c@example.com"], "a_at_b-dot-c@example.com"),
        ("phone", ["+44 (0)20 7946 0958", "0044 20-7946-0958"], "442079460958"),
        ("bank_account", [in_fours(GERMAN_IBAN).lower()], GERMAN_IBAN),
        ("address", ["12 Main St.,\nLeeds", "12 MAIN ST LEEDS"], "12 main st leeds"),
        ("home_path", ["C:\\Users\\mira\\", "C:/Users/mira"], "C:/Users/mira"),
    ],
)
def test_canonical_forms(kind, spellings, expected):
    assert {canonical(DetailKind(kind), spelling) for spelling in spellings} == {expected}


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Hi, my name is Mira Holt", ["own_name"]),
        ("my na\u200bme is mira", ["own_name"]),
        ("My client is Acme, and my name's Mira", ["client_name", "own_name"]),
        ("my client is acme widgets ltd", ["client_name"]),
        ("My client is happy. My client is a bank. Our client is UK-based. My name is on the list.", []),
    ],
)
def test_names(text, rules):
    assert [finding.rule for finding in find_names(text)] == rules


def test_screen_checks_what_it_cuts_off():
    token = fill("ghp_«alnum 36»")
    result = screen(f"{token} {'words ' * 30} mira@example.com {token}", limit=80)
    assert len(result.inert) <= 80
    assert [finding.rule for finding in result.secrets] == ["github_token"] * 2
    assert [detail.kind for detail in result.details] == [DetailKind.EMAIL]
    assert result.risk.score < 0.7
    assert token not in repr(result)

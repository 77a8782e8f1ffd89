"""Finding passport, tax and national numbers. Words nearby must name one, since many other numbers pass a checksum."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from .context import COUNTED, REFERENCE_NOUN, UNIT, surroundings
from .cues import Cues
from .deferred import deferred
from .lexicon import BRANDS, word_set
from .scripts import in_ascii
from .traced import Span, Traced

# Documents and numbers that only a person has. A mistyped one gives away as much, so no checksum is needed.
_DOCUMENTS = Cues("""
    travel document, ausweis, ausweis-nr, pass-nr, pass nr, identity code, id document, photo id, driving permit,
    resident number, citizen number, health insurance number, numéro de sécu, pension number, passport, passports,
    national id, national identity, national identification, national insurance, national registry, national register,
    ni number, ni no, nino, nhs, social insurance, social security, identity card, id card, identity number,
    identity document, identification card, personal id, personal identity, personal code, personal identification,
    citizen id, citizen service number, citizenship number, government id, state id, civil id, resident id,
    resident registration, residence permit, residence card, green card, alien registration, voter id,
    driver's licence, driver's license, drivers licence, drivers license, driver licence, driver license,
    driving licence, driving license, medicare, health card, emirates id, iqama, tax file number, personal tax,
    individual tax, unique taxpayer reference, fiscal code, aadhaar, aadhar, pan card, nric, hkid, mykad, cnic, pesel,
    cpf, dni, curp, bsn, burgerservicenummer, sofinummer, rijksregisternummer, paspoort, paspoortnummer, rijbewijs,
    personnummer, fødselsnummer, cpr-nr, cpr-nummer, cpr number, henkilötunnus, hetu, kennitala, isikukood,
    personas kods, asmens kodas, reisepass, reisepassnummer, passnummer, personalausweis, personalausweisnummer,
    ausweisnummer, steuer-id, steuerid, steueridentifikationsnummer, identifikationsnummer, sozialversicherungsnummer,
    rentenversicherungsnummer, führerschein, führerscheinnummer, ahv, passeport, sécurité sociale, numéro fiscal,
    carte d'identité, permis de conduire, pasaporte, cédula, cedula, seguridad social, documento de identidad,
    passaporto, codice fiscale, carta d'identità, passaporte, cartão de cidadão, paszport, paszportu, dowód osobisty,
    dowodu osobistego, rodné číslo, kimlik, tckn, pasaport, jmbg, emšo, ppsn, pps number, pps no, teudat zehut,
    паспорт, паспорта, снилс, егн, αμκα, 身份证, 身份證, 身分證, 护照, 護照, 驾照, パスポート, 旅券, マイナンバー,
    個人番号, 免許証, 주민등록번호, 주민번호, 여권, 운전면허, บัตรประชาชน, หนังสือเดินทาง, جواز السفر, رقم الهوية,
    תעודת זהות, आधार, tax file, work permit, study permit, residency permit, residence number, citizen card, medicaid,
    pension insurance, birth certificate, military id, carte de séjour, titre de séjour, aufenthaltstitel, ehic,
    permesso di soggiorno, known traveler, identity no, seaman's book, insurance member id, health insurance id
""")
# A firm has these too.
_TAX_NUMBERS = Cues("""tax id, tax number, tax no, tax identification, tax reference, tax code, taxpayer, steuernummer,
                       utr, tfn, инн, αφμ""")
# Short names that mean other things too, each with the modules of python-stdnum that check its number.
_CHECKED = {
    "sin": "ca.sin",
    "pan": "in_.pan",
    "nie": "es.nie",
    "nif": "es.dni es.nie pt.nif",
    "rut": "cl.rut",
    "run": "cl.rut",
    "rfc": "mx.rfc",
    "cuil": "ar.cuit",
    "cuit": "ar.cuit",
    "cnp": "ro.cnp",
    "cpr": "dk.cpr",
    "pps": "ie.pps",
    "nir": "fr.nir",
    "avs": "ch.ssn",
    "oib": "hr.oib",
    "egn": "bg.egn",
    "amka": "gr.amka",
    "nip": "pl.nip",
    "ird": "nz.ird",
    "rrn": "kr.rrn",
    "my number": "jp.in_",
    "personal number": "se.personnummer no.fodselsnummer cz.rc",
    "national number": "be.nn",
    "birth number": "cz.rc no.fodselsnummer",
    **dict.fromkeys(
        (
            *("id", "id number", "id no", "identification number", "licence number", "license number"),
            *("tin", "ni", "nin", "nik", "nic", "rg", "dl", "ic", "fin"),
        ),
        "za.idnr il.idnr cn.ric tr.tckimlik th.pin se.personnummer pl.pesel br.cpf es.dni de.idnr ee.ik ro.cnp",
    ),
}
_SHORT_NAMES = Cues(",".join(_CHECKED))
_NEEDS_A_CHECKSUM = ("id", "run", "my number", "personal number")

_NUMBER = r"""(?<![\w$€£+.,/-])
    (?P<number> (?: [A-Z]{1,4}[ -] | [A-Z]{6}[ ](?=\d\d[A-Z]) )? (?=[A-Za-z]{0,7}[0-9]) [A-Za-z0-9]{1,20}+
                (?: [./+-][A-Z0-9]{1,12}+ | [ ]\d[A-Z0-9]{0,11}+(?![a-z]|[,:/]\d) ){0,7}+
                (?: [ ][A-HJ-Z](?![\w'’]|[ ][a-z]{3}) | \([0-9A]\) )? ) (?![\w@]|,\d{3})"""
_NEXT_NUMBER = deferred(_NUMBER)
_NUMBER_FIRST = deferred(  # "533401827 is my ", "Y7712093 as the "
    rf"""{_NUMBER} (?: [ ](?:is|as|in|was|ist|est|es)[ ] (?:[\w'’]{{2,12}}[ ]){{1,3}} | [ ]\(
                    | ,[ ](?:my|his|her)[ ] ) \Z"""
)
# What makes the next number something else: "photos, order ", "fee is ", "expires ".
_ANOTHER_SUBJECT = deferred(
    rf"""\b (?: (?!id|code|ref){REFERENCE_NOUN} | fees? | costs? | price | bill | total | call | phone | tel | line
              | helpline | application | appointment | request | form | queue | office | js | flight | contract
              | expires? | report | hidden ) \b
       | [.!?][ ] (?<!no\.[ ]) (?<!nr\.[ ]) (?<!num\.[ ])
         (?!it['’]s|it[ ]is|the[ ]number|number|here|that['’]s|no\b) \w"""
)
_DIRECTLY = deferred(  # " number is ", ": "
    r"""(?: [\W_]{0,4} (?:number|no|nr|num|card|on[ ]file|is|was|est?|ist|é|è|to|nummer|n[uú]mero|n[º°]) \b ){0,3}
        [\W_]{0,5}"""
)
_LEADS_TO_A_NUMBER = deferred(
    r"""(?: \b(?:number|numbered|no|nr|is|was|being|under|it['’]s|reads|as|ist|lautet|est?|é|è|to|är|er|on|je)
          | [:,(\#=–—-] | [^\0-\x7f] ) \W* \Z"""
)
_NOT_AN_ID = deferred(
    r"""  (?:19|20)\d\d ([./-]) \d\d? \1 \d\d? | \d\d? ([./-]) \d\d? \2 (?:19|20)\d\d     # dates
        | (?:19|20)\d\d [/-] (?:19|20)?\d\d | \d{1,3}(?:[ .]?000)+ | \d+0{4} | \d+\.\d\d     # years and amounts
        | (?:ISO|RFC|EUR|USD|GBP) .* | 0[\W0]*"""
)
_UNIT = deferred(rf"[ ]? (?: [%$€£] | {UNIT} )")
_OF_A_PERSON = deferred(
    r"""\b (?: my | his | her | owner['’]s | personal | meine? | m[oa]n? | mi | meu | mijn
           | s?he[ ](?:holds|has) ) [ ]
        (?:(?-i:[A-Z])\w+[ ]){0,2} \Z""",
    re.IGNORECASE,
)
_OF_A_FIRM = deferred(
    r"\b(?:our|company|firm|business|corporate|employer|federal|vat|ein|ltd|gmbh|inc|llc|supplier|vendor)\b"
)
_FIRMS_NUMBER = re.compile(r"\d\d-\d{7}|[A-Z]{2} ?\d{8,12}")  # an EIN or a VAT number
_OF_A_THING = re.compile(
    r"(?<![a-z])(?!(?:and|with|the|an|under|is|[a-z]+an|[a-z]+ish|[a-z]+ese|israeli) )[a-z]+[ _]\Z"
)
# Any document that the text gives to a person: "her nursing registration number is ", "his BVN: ".
_OWNED = deferred(
    r"""\b (?i: my | his | her | (?:owner|driver|guest|passenger|applicant|patient|tenant|travell?er|client)['’]s
              | (?-i:[A-Z][a-z]{2,14})['’]s ) [ ]
        (?P<document> [\w'’-]{1,30}+ (?:[ ][\w'’-]{1,30}+){0,4}? )
        (?i: [ ](?:number|no\.?|nr\.?) )?
        (?: [ ]\([^()\n]{1,30}\) | ,[ ][^,.\n]{1,40}, | [ ](?:for|on|from)[ ][a-z ]{1,30}? )?
        (?: ,?[ ](?:is|was|reads|being|as|which[ ]is|it['’]s|has[ ]the[ ]number)(?:[ ](?:number(?:ed)?|now))?:?
          | [ ]?[:,(\#=–—-] )?
        [ ]? \Z"""
)
_POSSESSIVES = word_set("my his her s")  # "s" is the end of "owner's"
_FOUR_DIGITS = re.compile(r"[0-9](?:[ ./-]?[0-9]){3}")
_DOCUMENT_WORDS = word_set("""
    licence license permit identity identification citizen citizenship national residence residency resident immigration
    visa tax taxpayer fiscal pension insurance social health medical registration voter electoral civil personal
    government military veteran refugee asylum birth driving welfare benefits
""")
# These name a document alone or after a proper name: "her ID", "her Ghana Card", but not "her gift card".
_VAGUE_DOCUMENT_WORDS = word_set("id card document certificate")
_HEADS = _VAGUE_DOCUMENT_WORDS | word_set("file code reference record identifier pin book policy")
_NOT_A_DOCUMENT = deferred(
    rf"""\b (?: (?![a-z]{{0,2}}id|code|ref|policy){REFERENCE_NOUN}
              | phone | mobile | cell | fax | line | tel | contact | office
              | work(?![ ](?:permit|visa)) | whatsapp | skype | telegram | discord | wechat | steam | teams | business
              | company | firm | shop | trade | software | key | building | planning | parking | car | van | vehicle
              | plate | event | course | conference | bank | credit | debit | loyalty | gift | claim | application
              | quote | fee | bill | refund | return | payment | renewal | premium | income | salary | rate | budget
              | total | balance | helpline | appointment | domain | iban | bic | swift | vin | mrn | dhl | ups | usps
              | awb | pnr | rma | gst | gstin | eori | crn | usa | uae | dob | pdf | url | api | crm | sim | mac
              | [a-z]+['’]s(?<!owner['’]s)(?<!driver['’]s)(?<!man['’]s) ) \b"""
)
_ACRONYM = re.compile(r"(?!PIN\b)[A-Z]{3,6}|[A-Z][a-z]+(?:Health|ID)")
_REACH = 60


def find_id_numbers(view: Traced) -> Iterator[Span]:
    for cue in _DOCUMENTS.find(view):
        if number := _number_beside(view, cue):
            yield number.span("number")
    for cue in _TAX_NUMBERS.find(view):
        if (number := _number_beside(view, cue)) and not _is_a_firms(view, cue, number):
            yield number.span("number")
    for cue in _SHORT_NAMES.find(view):
        if (number := _number_beside(view, cue)) and _is_borne_out(view, cue, number):
            yield number.span("number")
    if not _POSSESSIVES.isdisjoint(view.vocabulary):
        yield from _owned_numbers(view)


def canonical_id_number(value: str) -> str:
    """Return only the number's letters and digits, in capitals."""
    return "".join(filter(str.isalnum, in_ascii(value))).upper()


def load_checksums() -> None:
    for name in _CHECKED:
        _checksums(name)


@cache
def _checksums(name: str) -> list[Callable[[str], bool]]:
    """Import the checks for a short name. Importing python-stdnum is slow, and few messages need it."""
    return [import_module(f"stdnum.{module}").is_valid for module in _CHECKED[name].split()]


def _owned_numbers(view: Traced) -> Iterator[Span]:
    """Yield the numbers of documents that no list names, where a word such as "her" gives the document to a person."""
    for start, end in surroundings((match.span() for match in _FOUR_DIGITS.finditer(view.text)), 20, 40):
        for number in filter(_could_be_an_id, _NEXT_NUMBER().finditer(view.text, start, end)):
            first = number.start()
            owned = _OWNED().search(view.text, max(0, first - 2 * _REACH), first)
            if owned and _names_a_document(owned["document"]):
                yield number.span("number")


def _names_a_document(phrase: str) -> bool:
    written, words = phrase.split(), phrase.lower().split()
    if _NOT_A_DOCUMENT().search(phrase.lower()) or not BRANDS.isdisjoint(words):
        return False
    if words in (["personal"], ["registration"]):  # a phone, a car or a conference
        return False
    naming = written[-2:] if words[-1] in _HEADS else written[-1:]
    if any(word.lower() in _DOCUMENT_WORDS or _ACRONYM.fullmatch(word) for word in naming):
        return True
    is_qualified = len(words) > 1 and written[-2].islower() and words[-2] not in ("new", "old", "owner's", "student")
    return words[-1] in _VAGUE_DOCUMENT_WORDS and not is_qualified and words != ["card"]


def _number_beside(view: Traced, cue: Span) -> re.Match[str] | None:
    """Return the number that the cue names: the first after it, or else one just before it."""
    start, end = cue
    for number in _NEXT_NUMBER().finditer(view.text, end, end + 2 * _REACH):
        gap = view.lowered[end : number.start()]
        if len(gap) > _REACH or _ANOTHER_SUBJECT().search(gap):
            break
        if _could_be_an_id(number) and (len(gap) < 12 or _LEADS_TO_A_NUMBER().search(gap)):
            return number
    first = _NUMBER_FIRST().search(view.text, max(0, start - _REACH), start)
    return first if first and _could_be_an_id(first) else None


def _could_be_an_id(match: re.Match[str]) -> bool:
    number = match["number"]
    digits, size = sum(map(str.isdigit, number)), sum(map(str.isalnum, number))
    if digits < 4 or not 6 <= size <= 20 or _NOT_AN_ID().fullmatch(number):
        return False
    return not (number.isdigit() and any(unit.match(match.string, match.end("number")) for unit in (COUNTED, _UNIT())))


def _is_personal(view: Traced, cue: Span) -> bool:
    start, end = cue
    is_owned = view.lowered.startswith((" of my ", " for my "), end)
    return is_owned or _OF_A_PERSON().search(view.text, max(0, start - 40), start) is not None


def _is_a_firms(view: Traced, cue: Span, number: re.Match[str]) -> bool:
    if _is_personal(view, cue) or "owner" in view.lowered[max(0, cue[0] - 20) : number.start()]:
        return False
    is_named_so = _OF_A_FIRM().search(view.lowered, max(0, cue[0] - 30), number.start())
    return bool(is_named_so or _FIRMS_NUMBER.fullmatch(number["number"]))


def _is_borne_out(view: Traced, cue: Span, number: re.Match[str]) -> bool:
    """Return True if a checksum, or a word such as "her", shows that a short name means an identity number."""
    start, end = cue
    name, is_personal = view.letters[start:end], _is_personal(view, cue)
    is_direct = number.start() < start or _DIRECTLY().fullmatch(view.lowered, end, number.start())
    if is_personal and name not in _NEEDS_A_CHECKSUM and (" " in name or is_direct or view.text[start:end].isupper()):
        return True
    if not is_direct or _is_a_firms(view, cue, number):
        return False
    if name.startswith(("id", "licen")) and not is_personal:  # "order ID", or a bare "ID"
        if name == "id" or name.startswith("licen") or _OF_A_THING.search(view.lowered, max(0, start - 20), start):
            return False
    elif name in ("run", "my number") and view.text[start:end] not in ("RUN", "My Number"):
        return False
    return any(is_valid(number["number"]) for is_valid in _checksums(name))

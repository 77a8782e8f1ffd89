"""Telling ordinary English words from the names of people and streets, where both have a capital."""

import re
from functools import cache
from pathlib import Path

from mnemonic import Mnemonic

# A capital of the Latin, Greek, Cyrillic or Armenian alphabet.
_CODES = (*range(0xC0, 0x21C), *range(0x386, 0x3AC), *range(0x400, 0x557), *range(0x1EA0, 0x1EFA))
UPPER = f"[A-Z{''.join(filter(str.isupper, map(chr, _CODES)))}]"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that are part of no name.
FUNCTION_WORDS = word_set("""
    a the this that these those my our your his her their its i we you she it they me us them i'm i'll i've i'd we're
    we'll we've it's that's and or but if as at by for from in into of on to with about is are was were be been am has
    have had does did can could would should not yes please thanks thank hi hello hey dear cheers regards sincerely
    also just then when where what which who how why here there now today tomorrow tonight yesterday after before
    until since because however meanwhile otherwise any all each every some both let let's sorry ok okay attn signed
    monday tuesday wednesday thursday friday saturday sunday phone tel mobile email e-mail fax ps
""")
MONTHS = word_set("""january february march april may june july august september october november december
                     jan feb mar apr jun jul aug sep sept oct nov dec""")
FIRM_WORDS = word_set("""
    inc ltd llc llp plc gmbh ag bv nv sarl srl oy pty corp co corporation company limited incorporated group holdings
    partners associates ventures capital labs lab studio studios agency team department dept support services service
    solutions systems software technologies technology tech digital media consulting consultants consultancy
    industries enterprises international global bank university college school institute foundation trust council
    society association club hospital clinic hotel hotels cafe café coffee bakery restaurant kitchen shop store market
    books press publishing records films pictures games design designs works traders trading logistics freight motors
    airlines airways foods brewing brewery roasters farm farms insurance realty properties homes energy health dental
    legal law finance financial network networks cloud ai bot assistant agent app pro plus suite platform collective
    brothers bros sons supply supplies interiors architects engineering marketing creative productions gallery museum
    station airport street road avenue square estates controls outfitters magazine news times journal weekly daily
    committee office desk centre center kundenservice équipe equipo
""")
BRANDS = word_set("""
    google microsoft apple amazon facebook meta netflix tesla nvidia intel amd samsung sony ibm oracle adobe
    salesforce shopify stripe paypal slack zoom github gitlab openai anthropic grafana chatgpt gpt opus sonnet gemini
    copilot alexa siri goldman sachs deloitte accenture mckinsey packard lockheed boeing airbus toyota siemens bosch
    nike adidas cola deutsche fargo suisse disney starbucks walmart ikea uber airbnb spotify acme contoso windows
    ubuntu debian fedora linux android ios macos iphone ipad macbook pixel galaxy xbox playstation python java
    javascript typescript node react angular vue django rails php postgres postgresql mysql redis docker kubernetes
    aws azure excel photoshop figma wordpress chrome firefox usb hdmi thunderbolt apache ethereum reuters helvetica
""")
_BUSINESS_WORDS = word_set("""
    accounts admin analyst api applicant application approval available backend based beta billing booking business
    campaign candidate certified checkout client conference confirmed contract contractor customer dashboard data
    database deadline delivery demo developer development director discount download edition editor employee engineer
    enterprise european american british african asian english french german spanish chinese japanese experience
    feedback free freelance frontend full general growth head help hour human information integration interested
    invoice junior lead learning licence license management manager meeting milestone new northern southern eastern
    western onboarding onsite open operations package payable plan premium pricing privacy product professional
    proposal quarterly ready remote request research review roadmap sales seat senior server session stack standard
    startup subscription summary support test user visual white-label workshop point key star sample copy office
    united id red pacific atlantic subscriber follower member reader warehouse inbox planner storage factory branch
    cost quarter percent
""")
# Words of the common list that are also given names or surnames.
_ALSO_NAMES = word_set("""
    april art august autumn ball banner barrel bean bench berry best bird black blade blossom brand brave bridge
    bright brook brown bush butler cannon carpet castle chase cherry church clay cliff cook coral crane cross crystal
    dawn day dean dove drum eagle early faith field fish flower ford forest fox frost garden gate glass glory gold
    good grace grant green hammer hand harvest hawk hazard hill holiday honey hood hope horn house hunt ivory jazz joy
    judge king lake lamb law little long love major man marble march mark marsh mason maze meadow miracle miss moon
    noble north olive page palm park pepper piper pool post power price rain rice rich river rose royal sage sand sea
    sharp shield short silver sky small snow spring steel stone story strong summer sun sweet swift ten tower van wall
    ward water way weather west wild will win wing winter wise wolf wood young
""")
_ENDING = re.compile(r"(?:ies|s|(?<=...)ing|(?<=....)ed)\Z")
_ABSTRACT = re.compile(r".{3}(?:tions?|ments|ware|ology|ologies|ytics|otics|ities|ness|ship|able)\Z")
_DERIVED = re.compile(
    r".{3}(?:ical|ional|ous|ive|ized?|ised|ated|ator|(?<!v)ists?|ism|ics|ity|ful|less|ence|sion|ware)\Z"
)


def is_ordinary(word: str) -> bool:
    """Return True if the word, given in lower case, is a common English word that is seldom anyone's name."""
    stem = _ENDING.sub("", word)
    forms = (word, stem, stem + "e", stem + "y") if stem != word and not word.endswith("s") else (word, stem)
    return not _ordinary_words().isdisjoint(forms) or _ABSTRACT.search(word) is not None


def is_everyday(word: str) -> bool:
    """Return True if the word, given in lower case, is English at all. This is wider than `is_ordinary`."""
    if word in _ALSO_NAMES:
        return False
    words = _everyday_words()
    return word in words or word.removesuffix("s") in words or is_ordinary(word) or _DERIVED.search(word) is not None


def is_coined(word: str) -> bool:
    """Return True if the word is a common one, or two of them joined, as firms' names are: "royal", "northwind"."""
    common = _common_words()
    return word in common or any(word[:at] in common and word[at:] in common for at in range(4, min(len(word) - 3, 9)))


@cache
def _everyday_words() -> frozenset[str]:
    """Return the words that tools/data/sentences mostly writes in lower case, less those that other rules cover."""
    return word_set(Path(__file__).with_name("everyday_words.txt").read_text(encoding="utf-8"))


@cache
def _common_words() -> frozenset[str]:
    return _ordinary_words() | _ALSO_NAMES


@cache
def _ordinary_words() -> frozenset[str]:
    """Return the common words. Wallets' recovery phrases are drawn from 2,048 of them, so that list is at hand."""
    common = frozenset(Mnemonic("english").wordlist) - _ALSO_NAMES
    return common | _BUSINESS_WORDS | FIRM_WORDS | FUNCTION_WORDS

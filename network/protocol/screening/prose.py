"""Finding secrets that are stated in an English sentence: "the password is ..."."""

import re
from collections.abc import Iterator

from .assignments import VALUE, value_of
from .context import after, before
from .findings import Finding
from .traced import Traced
from .values import is_password, is_token

_PASSWORD_HINTS = ("passw", "passp", "passc", " pass ", "pw")
_PASSWORD = re.compile(  # "the password for staging is value", "pw: value"
    rf"""\b (?P<noun> pass(?:word|wd|phrase|code)? | pwd? )
         (?P<verb> (?: [ ] (?:for|to|of|on) (?:[ ][^\s:]{{1,30}}+){{1,4}}? )?
                   (?: (?: [ ](?:is|was|will[ ]be|should[ ]be|to) | 's )
                       (?: [ ](?:now|still|just|set[ ]to) )? :?
                     | : | [ ](?:[-–—→]|->) ) )?
         \s{{1,3}} {VALUE}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PASSWORD_FIRST = re.compile(  # "something is the admin password"
    r"(?<!\S)[\"'`]?(?P<value>[^\s\"'`]{6,64}+)[\"'`]? (?:is|as) (?:the|my|your) (?:\w+ )?password"
)
_PASSPHRASE = re.compile(  # "passphrase: several plain words"
    r"(?:pass ?phrase|app password)(?: is:?|:) (?P<value>[a-z]{3,}+(?: [a-z]{3,}+){2,8}+)\.?$", re.M
)
_LOGIN_NAME = re.compile(r"\b(?:user|username|login|log in|sign in)\b", re.IGNORECASE)
_LOGIN_PAIR = re.compile(  # "login: mira / something"
    r"\b(?:login|creds|credentials)(?: is| are)?:? [\w.@-]{2,60}+ ?[:/] ?(?P<value>[^\s/]{6,64}+)(?!\S)", re.IGNORECASE
)
_KEY = re.compile(  # "the token for staging is value"
    rf"""\b (?<!checksum/) (?: (?P<key>key) | token | secret )
         (?: [ ] (?:for|to|of) (?:[ ][^\s:]{{1,30}}+){{1,4}}? )? (?: [ ](?:is|was):? | : | [ ]?= )? \s{{1,3}} {VALUE}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_KIND_OF_KEY = re.compile(  # What makes the word key after it a credential: "api ", "my ".
    r"\b(?:api|access|secret|private|signing|encryption|licen[cs]e|master|admin|app|the|my|our) \Z", re.IGNORECASE
)
# "PIN is 1234", "cvv: 123"
_PIN = re.compile(r"\b(?:PIN(?: code| number)?|(?i:my pin|passcode|cvv|cvc))(?: is:?|:| ?=) ?[0-9]{3,8}\b")
_NUMBERED_WORD = re.compile(r"[A-Za-z]+[0-9]")  # manager2


def find_stated_passwords(view: Traced) -> Iterator[Finding]:
    if view.mentions(_PASSWORD_HINTS):
        for match in view.starting_with(("pass", "pw"), _PASSWORD):
            value, start = value_of(match)
            if _states_a_password(match, value):
                yield Finding("password", start, start + len(value))
        for match in _PASSPHRASE.finditer(view.text):
            if is_password(match["value"], literal=True):
                yield Finding("password", *match.span("value"))
    if view.mentions(("password", "login", "cred")):
        named_afterwards = _PASSWORD_FIRST.finditer(view.text) if " password" in view.text else ()
        for match in (*named_afterwards, *view.starting_with(("login", "cred"), _LOGIN_PAIR)):
            if _is_unmistakable(match["value"].rstrip(".,")):
                yield Finding("password", *match.span("value"))
    # A meeting's passcode is sent along with every invitation.
    if view.mentions(("pin", "passcode", "cvv", "cvc")) and not view.mentions(("zoom", "meet")):
        yield from (Finding("password", *match.span()) for match in _PIN.finditer(view.text))


def find_stated_keys(view: Traced) -> Iterator[Finding]:
    for match in view.starting_with(("key", "token", "secret"), _KEY) if view.long_words else ():
        value, start = value_of(match)
        if len(value) < 12 or (match["key"] and not _KIND_OF_KEY.search(before(match, 12))):
            continue
        is_a_coin = value.startswith("0x") and "token" in match[0].lower()
        if is_token(value) and not is_a_coin:
            yield Finding("named_key", start, start + len(value))


def _states_a_password(match: re.Match[str], value: str) -> bool:
    verb = match["verb"] or ""
    says_is = verb.endswith((" is", " is:"))
    names_a_login = _LOGIN_NAME.search(before(match, 40)) is not None
    if match["noun"].lower() == "pass" and not (says_is or names_a_login):
        return False
    if match["quoted"] and verb:
        return is_password(value, literal=match["quote"] != "`")
    if not verb:
        ends_clause = not after(match, len(value) + 2)[len(value) :].strip().isalpha()
        return _is_unmistakable(value) and (ends_clause or names_a_login or not _NUMBERED_WORD.fullmatch(value))
    if is_password(value, literal=False) and not value.isdigit():
        return True
    # Adjectives are shorter than this: "the password is correcthorsebatterystaple".
    run_together = (value.isalpha() and len(value) > 16) or value.count("-") > 2 or (value.isdigit() and len(value) > 5)
    return says_is and (run_together or verb.endswith(":")) and is_password(value, literal=True)


def _is_unmistakable(value: str) -> bool:
    """Return True if the value is too odd for a word, and lacks the punctuation of a setting or a path."""
    return is_password(value, literal=False) and not value.isdigit() and set(value).isdisjoint("-_/=:")

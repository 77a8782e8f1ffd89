"""Secrets that are known by what they are called: in settings, headers, connection strings, commands and prose."""

import re
from collections.abc import Iterator

from .context import before
from .findings import Finding
from .traced import Traced
from .values import Naming, is_password, is_placeholder, is_secret_value, is_token, naming_of

_NAME_HINTS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "salt", "sig", "sess", "cookie", "pin", "wort")
_QUOTED = r"""(?P<quote>["'`]) (?P<quoted>(?:(?!(?P=quote)).){1,300}+) (?P=quote)"""
_VALUE = rf"""(?= (?:[bru](?=["']))? {_QUOTED} | ["'`]? (?P<bare>[^\s"'`]{{1,300}}+) )"""
# Values sit in a lookahead, so that a harmless assignment cannot swallow a real one: url=/in?token=...
_ASSIGNMENT = re.compile(
    rf"""(?<![\w.-]) (?P<name>[\w.-]{{2,80}}+)
         (?P<sign> (?:\\?["'`\]*]){{0,2}} (?::[ ]?(?:str|string|String)(?=[ ]?=))? [ \t]{{0,40}}+ (?:=>|:=|=(?!=)|:(?!:))
                   (?:\*\*)? [ \t]{{0,40}}+ \\?
                 | ["'],[ ]?(?=["'])     # define("DB_PASSWORD", "...")
                 | >(?=[^<\s]{{1,300}}+</) # <password>...</password>
                 | ["']?\s{{1,40}}+value[=:][ ]?  # a name and its value as two fields
         ) {_VALUE}
    """,
    re.VERBOSE,
)
_FLAG = re.compile(rf"(?<!\S) (?P<name>--[\w-]{{3,40}}+|(?<=ENV[ ])\w++) (?P<sign>[ ]) (?!-) {_VALUE}", re.VERBOSE)
_END_OF_BARE_VALUE = re.compile(r"[&;,](?=[\w-]+=)|</|\\n")

_PASSWORD_WORDS = ("passw", "passp", "passc", "pw", "kennwort", "mot de passe", "contraseña", "wachtwoord", " pass ")
_TOLD_PASSWORD = re.compile(
    rf"""\b (?: pass(?:word|wd|phrase|code|wort)? | pwd? | kennwort | mot[ ]de[ ]passe | contraseña | wachtwoord )
         (?P<verb> (?: [ ] (?:for|to|of|on|für|pour|para|voor) (?:[ ][^\s:]{{1,30}}+){{1,4}}? )?
                   (?: (?:[ ](?:is|was|ist|lautet|est|es|è|will[ ]be|should[ ]be|to)|'s) (?:[ ](?:now|still|just|set[ ]to))? :?
                     | : | [ ]- ) )?
         \s{{1,3}} {_VALUE}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TOLD_TOKEN = re.compile(
    rf"""\b (?: (?:api|access|secret|private|signing|encryption|licen[cs]e|master|admin|app)[ ]key | token | secret )
         (?: [ ] (?:for|to|of) (?:[ ][^\s:]{{1,30}}+){{1,4}}? )? (?: [ ](?:is|was):? | : | [ ]?= )? \s{{1,3}} {_VALUE}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TOLD_PIN = re.compile(r"\b(?:PIN(?: code| number)?|(?i:my pin|passcode|cvv|cvc))(?: is:?|:| ?=) ?[0-9]{3,8}\b")

_URL_LOGIN = re.compile(r"://(?P<user>[^\s:/@]{0,100}+):(?P<password>[^\s@]{1,200}+)@(?=[\w\[/@$])")
_COMMAND_LOGIN = re.compile(
    r"""\b (?: (?:curl|wget) \b [^\n]{0,200}? [ ] (?:-u|--user) [ =]? ["']? [^\s:]{1,80}+ :
             | (?:mysql|mysqldump|mariadb) \b [^\n]{0,200}? [ ] -p ["']?
             | (?:sshpass|docker[ ]login) \b [^\n]{0,200}? [ ] -p [ ]? ["']?
             | redis-cli \b [^\n]{0,200}? [ ] -a [ ] ["']?
             | identified [ ] by [ ] ["'] )
        (?P<password> [^\s"']{1,200}+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMMANDS = ("curl", "wget", "mysql", "mariadb", "sshpass", "docker login", "redis-cli", "identified by")
_AUTHORIZATION = re.compile(
    r"""(?: \b bearer:? | authorization \W{1,6} (?P<scheme>basic|token|bot|apikey|key) ) [ ]{1,4}
        (?P<credential> [\w.~+/=|:-]{8,}+ )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def find_assignments(view: Traced) -> Iterator[Finding]:
    if not view.mentions(_NAME_HINTS):
        return
    for pattern in (_ASSIGNMENT, _FLAG):
        for match in pattern.finditer(view.text):
            naming = naming_of(match["name"])
            if naming and not _is_part_of_an_invitation(match):
                value, start = _value_of(match)
                if is_secret_value(naming, value, literal=_is_literal(match, naming)):
                    yield Finding("secret_assignment", start, start + len(value))


def find_told_secrets(view: Traced) -> Iterator[Finding]:
    """The way a person hands one over: "the password is ..."."""
    if view.mentions(_PASSWORD_WORDS):
        for match in _TOLD_PASSWORD.finditer(view.text):
            value, start = _value_of(match)
            if _is_told_password(match, value):
                yield Finding("password", start, start + len(value))
    if view.mentions(("key", "token", "secret")):
        for match in _TOLD_TOKEN.finditer(view.text):
            value, start = _value_of(match)
            if len(value) >= 12 and is_token(value) and not value.startswith("0x"):
                yield Finding("named_key", start, start + len(value))
    if view.mentions(("pin", "passcode", "cvv", "cvc")):
        for match in _TOLD_PIN.finditer(view.text):
            if "zoom" not in view.lowered and "meeting" not in view.lowered:
                yield Finding("password", *match.span())


def find_logins(view: Traced) -> Iterator[Finding]:
    if "@" in view.text:
        for match in _URL_LOGIN.finditer(view.text):
            port_and_path = match["password"].partition("/")[0].isdigit() and "/" in match["password"]
            if not (port_and_path or is_placeholder(match["password"]) or match["password"] == match["user"]):
                yield Finding("connection_string", *match.span("password"))
    if view.mentions(_COMMANDS):
        for match in _COMMAND_LOGIN.finditer(view.text):
            if is_password(match["password"], literal=not match["password"].isdigit()) and ":" not in match["password"]:
                yield Finding("password", *match.span("password"))
    if view.mentions(("bearer", "authorization")):
        for match in _AUTHORIZATION.finditer(view.text):
            credential = match["credential"].rstrip(".:")
            if is_token(credential) or (match["scheme"] and is_password(credential, literal=False)):
                yield Finding("authorization_header", *match.span("credential"))


def _value_of(match: re.Match[str]) -> tuple[str, int]:
    if match["quoted"]:
        return match["quoted"].rstrip("\\"), match.start("quoted")
    value = _END_OF_BARE_VALUE.split(match["bare"], maxsplit=1)[0].rstrip(".,;:?\\")
    return (value if any(opener in value for opener in "([{") else value.rstrip(")]}")), match.start("bare")


def _is_literal(match: re.Match[str], naming: Naming) -> bool:
    """Whether even a plain word here is the value itself, and not a variable or the start of a sentence."""
    name, sign = match["name"], match["sign"]
    if match["quoted"]:
        return "," not in sign or name.isupper()
    if match["bare"][-1] in ",;:)" or sign == " ":
        return False
    if sign == "=":
        return not before(match, 2).endswith(("(", ", "))
    ends_line = match.string[match.end("bare") : match.end("bare") + 1] in ("", "\n", "\r")
    return ends_line and ":" in sign and (naming is Naming.PASSWORD or name.isupper())


def _is_told_password(match: re.Match[str], value: str) -> bool:
    verb = match["verb"] or ""
    if match[0].lower().startswith("pass ") and not verb.endswith(" is"):
        return False
    if match["quoted"] and verb:
        return is_password(value, literal=match["quote"] != "`")
    if is_password(value, literal=False) and not value.isdigit():
        return bool(verb) or not set(value) & set("-_/=:")
    # Adjectives are shorter than this: "the password is correcthorsebatterystaple".
    run_together = (value.isalpha() and len(value) > 16) or value.count("-") > 2 or (value.isdigit() and len(value) > 5)
    return verb.endswith((" is", " is:")) and run_together and is_password(value, literal=True)


def _is_part_of_an_invitation(match: re.Match[str]) -> bool:
    """A meeting link carries its own passcode, and is made to be handed round."""
    return match["name"] == "pwd" and "zoom." in before(match, 120)

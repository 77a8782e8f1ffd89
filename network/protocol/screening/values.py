"""Tests of whether a name promises a secret, and of whether the value given to that name is one."""

import re
from enum import Enum, auto

from .password_words import NOUNS, STATES
from .randomness import is_filler, looks_random, word_share
from .scripts import LETTER, LETTERS


class Naming(Enum):
    """The kind of secret that a name promises, which decides how its value is judged."""

    PASSWORD = auto()  # a person chose it, so it can be anything
    SECRET = auto()  # usually generated, sometimes chosen
    TOKEN = auto()  # a secret only if it looks generated: parsers have tokens too


_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W\d]+")
_VARIANT = r"(?:_(?:prod|production|live|dev|test|staging|old|new|value|base|b|hex|raw|str|string|plain|v))*_*\Z"
# "db_password", "api_key" and "session_id", in that order
_NAMINGS = {
    Naming.PASSWORD: rf"""pass(?:word|wd|phrase|wort) | dbpass | requirepass
                        | (?:\b|_) (?: pass | pwd? | {"|".join(noun.replace(" ", "_?") for noun in NOUNS)} )""",
    Naming.SECRET: r"""secret | (?:api|secret|private|priv|access|signing|encryption|master|auth|app|admin|license)_?key
                     | (?:api|auth|access|refresh|bot|admin|service)_?token""",
    Naming.TOKEN: r"""token | [a-z]_key | credentials? | (?:\b|_)(?:creds|auth|authorization|salt|cookie)
                    | sess(?:ion)?_?id | amz_signature | key_data | (?:secret|password|token|api_key)_\w+""",
}
_NAMING_PATTERNS = {naming: re.compile(f"(?:{words}){_VARIANT}", re.VERBOSE) for naming, words in _NAMINGS.items()}
_HARMLESS_NAME = re.compile(  # "public_key", "secret_name", "first_pass"
    r"""(?:\b|_) (?: pub(?:lic|lishable)? | identity | verify | site | host | gpg | pgp | cache | idempotency | primary
                   | foreign | partition | sort | row | object | routing | project | issue | dedupe? | s | page | next
                   | continuation | web_?socket
                 ) _?(?:key|token)
      | (?<!sess)(?<!session) _ (?: ids? | name | file | path | dir | url | uri | arn | type | hash | address | contract
                                  | mint | ref | version | at | sha | digest | fingerprint ) _*\Z
      | (?:existing|pull|tls)_secret\Z                       # Kubernetes refers to secrets by name
      | (?:first|second|last|render|compiler|multi|single|one|two|by|test|tests|low|high)_pass
    """,
    re.VERBOSE,
)

_REFERENCE = re.compile(  # What only points to a secret: "<your key>", "${TOKEN}", "/run/secrets/db".
    r"""  [<\[{(] | \$[{(] | \$[A-Za-z_]+\Z | \$[A-Z_][A-Z0-9_]*\Z | \$\d\Z | \$(?:env:|\w+->)
        | %(?:\w+%|\(\w+\)[a-z]?|\{\w+\}|(?:\d\$)?[a-z]|\d|[A-Z_]+)\Z | %%\w+%%\Z     # Windows, and format strings
        | @[a-z][\w.-]*@\Z | __[A-Z_]+__\Z                                         # filled in by a build
        | \#\{ | [A-Za-z_]*\$?\{[\w.]*\} | !(?:Ref|vault|secret)\b | ENC\[ | arn: | \*\*?[a-z_]+\Z
        | [a-z][a-z0-9+]*:// | (?:~|\.{0,2})/[a-z_.-]{3,}(?:/|\Z) | [A-Z]:\\       # where it is kept
        | .*\[\.\] | [\w/.-]+\.(?:pem|key|txt|json|ya?ml|env|py|js|ts|rs|go|rb|c|h|conf|com|org|html)(?::\d+)*\Z
    """,
    re.VERBOSE,
)
_UNCLOSED = re.compile(r"[<\[{(](?=.*[A-Za-z])(?=.*[0-9]{2})[A-Za-z0-9!#$%^&*@?+~-]{6,}")
# A call, an index or a type; or a path of attributes.
_CODE = re.compile(
    r"""  [&*@!:]? [A-Za-z_][\w.:]* (?:!?\(|\[|<[A-Za-z]|->) (?:[\w.,:=*&'"()\[\]<> -]|(?<=\()[$%?])* \Z
        | [&*@]? (?:[A-Za-z_]+\d{0,3} (?:\??\.|::))+ [A-Za-z_]+\d{0,3} !?\Z              # settings.DB_PASSWORD
    """,
    re.VERBOSE,
)
_NAMES_A_SECRET = re.compile(r"pass|pwd|secret|token|key|cred", re.IGNORECASE)
_SENTENCE = re.compile(r"pass(?:word|phrase)|secret|token|\b(?:the|is|are|not|to|of|for|in|must|be|your?|see|ask|as)\b")
_NOT_A_VALUE = re.compile(  # "my_password", "null", "required"
    r"""(?: (?:my|the|a|some|new|old|user|db|test|example|dummy|fake|sample)?[_ -]?
            (?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api|secret|access)?[_ -]?key|value|string)
          | none|null|nil|undefined|true|false|yes|empty|blank|unset|unknown|default|required|optional|missing|hidden
          | masked|filtered|removed|omitted|encrypted|hashed|invalid|incorrect|wrong|correct|expired|changed|updated
          | unchanged|enabled|disabled|failed|failure|denied|error|success|sorry|same|include|same-origin|omit|prompt
          | str|bytes|text|bool|boolean|number|integer|object|varchar|any|anystr|secretstr|input|self|this|await|lambda
          | example|test|testing|dummy|foo|bar|foobar|baz|postgres|root|admin|guest|user|files|compat|whatever|something
          | x-oauth-basic
        )\W?""",
    re.VERBOSE | re.IGNORECASE,
)
# How a password is hashed, kept or used, which is what a sentence about one goes on to say.
_TECHNOLOGY = re.compile(  # "bcrypt", "AES-256-GCM", "1Password"
    r"""(?: (?: [bs]crypt | argon2(?:id?|d)? | pbkdf2 | scram | hmac | (?:sha|aes|rsa)-?\d+ | md5 | gcm | cbc | base64
              | utf-?(?:8|16) | ascii | unicode | oauth2(?:\.0)? | ed25519 | wpa[23] | psk | fido2 | auth0 | ldap | hash
              | 1password | bitwarden | keepass(?:2|xc)? | lastpass | keychain | vault | log4j2?
              | (?: windows|win|office|microsoft|ubuntu|debian|centos|ios|android|iphone|mysql|python|iso|rfc
                  | err(?:or|o)? ) -?[\d.]+ ) [-_/+]? )++""",
    re.VERBOSE | re.IGNORECASE,
)
# A form's label or message in another language, or a stand-in such as "sua_senha".
_TRANSLATED_LABEL = re.compile(
    rf"""  (?:[^\W\d_]{{2,6}}[_ -]?)? (?:{"|".join(noun.replace(" ", "[ _-]?") for noun in NOUNS)}) \W?
         | (?:{"|".join(STATES)}) [^\W\d_]{{0,6}} \W?""",
    re.VERBOSE | re.IGNORECASE,
)
_ASIAN_SENTENCE = re.compile(rf"(?:[{LETTERS}\W]|(?<![0-9])[0-9]{{1,2}}(?![0-9]))++")
_WORD = re.compile(r"[^\W\d_]+(?:['’_./-][^\W\d_]+)*[!)*]*")
_MEASURE = re.compile(  # "3.14", "12-char", "256bit"
    r"[\d.,:/+-]*\d[.,:/+-][\d.,:/+-]*|\d+[+-]?(?:x|st|nd|rd|th|[a-z]*(?:bit|char|digit|day|time)[a-z]*)"
)
# A wallet's address, an id, a public key or a hash: "pk_live_", "sha256:".
_PUBLIC_VALUE = re.compile(r"0x[0-9a-fA-F]{40}\Z|pk_(?:live|test)_|(?:msg|thr|agt|ask)_[0-9a-f]{24}\Z|ssh-|sha\d+[:-]")
_ACRONYMS = re.compile(
    r"(?:[A-Z]{2,6}[a-z]{0,5}[\d.]{0,3}[/+,-]){2,}[A-Z]{2,6}[a-z]{0,5}[\d.]{0,3}"
)  # OAuth2/OIDC/SAML
_SNAKE_CASE = re.compile(r"_*[a-z]{1,14}(?:[_.-][a-z]{1,14}[0-9]{0,3})+")
_ABRIDGED = re.compile(r"[\w-]{1,16}(?:\.{3}|…|\*{3,})[\w-]{0,6}")
_TOKEN_ALPHABET = re.compile(r"[!-~]{8,}")


def naming_of(name: str) -> Naming | None:
    """Return the kind of secret that a variable's or a setting's name promises, or None."""
    if name == "sig":  # an Azure signed link
        return Naming.TOKEN
    words = _WORD_BREAK.sub("_", name).lower().strip("_")
    naming = next((naming for naming, pattern in _NAMING_PATTERNS.items() if pattern.search(words)), None)
    return None if naming is None or name == "PASS" or _HARMLESS_NAME.search(words) else naming


def is_secret_value(naming: Naming, value: str, *, literal: bool) -> bool:
    """Return True if the value is a secret. `literal` means that it is known to be data: quoted, or as in .env."""
    if naming is Naming.PASSWORD:
        return is_password(value, literal=literal)
    if is_abridged(value) or (value.count("/") > 1 and word_share(value) > 0.6):  # the second is a path in a vault
        return False
    if naming is Naming.SECRET and len(value) >= 8 and " " not in value and is_password(value, literal=literal):
        return len(value) >= 12 or not _WORD.fullmatch(value)
    return len(value) >= 12 and is_token(value)


def is_placeholder(value: str) -> bool:
    """Return True if the value is a stand-in, a reference to a secret or a word about one, and so no secret."""
    if _NOT_A_VALUE.fullmatch(value) or is_filler(value) or not any(map(str.isalnum, value)):
        return True
    if _TECHNOLOGY.fullmatch(value) or _TRANSLATED_LABEL.fullmatch(value):
        return True
    if LETTER.search(value) and _ASIAN_SENTENCE.fullmatch(value):  # password fields take no such letters
        return True
    if _REFERENCE.match(value):  # but a password may start with a bracket that it never closes
        return value[0] not in "[{(<" or value[-1] in "]})>" or not (looks_random(value) or _UNCLOSED.fullmatch(value))
    # DB_PASSWORD, or db-password: the name of the place where the real one is.
    return bool(_WORD.fullmatch(value) and _NAMES_A_SECRET.search(value) and value.isupper())


def is_abridged(value: str) -> bool:
    """Return True if only the ends of a token are shown, as in abcd...wxyz."""
    return _ABRIDGED.fullmatch(value) is not None


def is_password(value: str, *, literal: bool) -> bool:
    """Return True if the value could be a password. A plain word counts only if it is `literal`, or looks random."""
    if len(value) < (4 if literal else 6) or is_placeholder(value) or _is_code(value) or _MEASURE.fullmatch(value):
        return False
    if " " in value:  # a passphrase, unless it is the label or the message of a form
        return literal and value[0].islower() and value.count(" ") > 1 and not _SENTENCE.search(value)
    if _WORD.fullmatch(value):
        return literal or (len(value) >= 12 and looks_random(value))
    return value.isascii() or literal or any(map(str.isdigit, value))


def is_token(value: str) -> bool:
    """Return True if the value looks like a generated token, and not like code, a placeholder or a public id."""
    if not _TOKEN_ALPHABET.fullmatch(value) or is_placeholder(value) or _is_code(value) or _PUBLIC_VALUE.match(value):
        return False
    if _SNAKE_CASE.fullmatch(value) or is_abridged(value):
        return False
    if looks_random(value):
        return not (_MEASURE.fullmatch(value) or _ACRONYMS.fullmatch(value))
    # Having been called a token, a long run of letters and digits need be no more than unreadable.
    return len(value) >= 16 and value.isalnum() and not value.isdigit() and word_share(value) < 0.6


def _is_code(value: str) -> bool:
    mixed = all(any(map(is_in_class, value)) for is_in_class in (str.isupper, str.islower, str.isdigit))
    return _CODE.match(value) is not None and not (mixed and len(value) >= 12 and looks_random(value))

"""Finding credentials in the places where programs take them: URLs, commands and HTTP headers."""

import re
from collections.abc import Iterator

from .disguises import text_from_base64
from .findings import Finding
from .traced import Traced
from .values import is_abridged, is_password, is_placeholder, is_token

# "postgres://user:password@host"
_URL_LOGIN = re.compile(r"://(?P<user>[^\s:/@]{0,100}+)(?::(?P<password>[^\s@]{1,200}+))?@(?=[\w\[/@$])")
_DRIVER_LOGIN = re.compile(r"(?<![\w.-])(?P<user>[\w.-]{1,40}+):(?P<password>[^\s@]{1,200}+)@(?=tcp\()")  # Go's MySQL
_ORACLE_LOGIN = re.compile(  # "sqlplus user/password@db"
    r"(?:jdbc:oracle:\w{3,4}:|sqlplus (?:-\w )?)(?P<user>\w{1,40}+)/(?P<password>[^\s@]{1,200}+)@"
)
_PORT_AND_PATH = re.compile(r"[0-9]+/")
_COMMAND_LOGIN = re.compile(  # "curl -u user:password", "mysql -ppassword"
    r"""\b (?: (?:curl|wget) \b [^\n]{0,200}? [ ] (?:-u|--user) [ =]? ["']? [^\s:]{1,80}+ :
             | (?:mysql|mysqldump|mariadb) \b [^\n]{0,200}? [ ] -p ["']?
             | (?:sshpass|docker[ ]login) \b [^\n]{0,200}? [ ] -p [ ]? ["']?
             | redis-cli \b [^\n]{0,200}? [ ] -a [ ] ["']?
             | (?:user|grant) \b [^\n]{0,200}? identified [ ] by [ ] ["'] )
        (?P<password> [^\s"']{1,200}+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMMANDS = ("curl", "wget", "mysql", "mariadb", "sshpass", "docker login", "redis-cli", "identified by")
_AUTHORIZATION = re.compile(  # "Bearer credential", "Authorization: Token credential"
    r"""(?: \b (?P<word>bearer|basic) :? | authorization \W{1,6} (?:basic|token|bot|apikey|key) ) [ ]{1,4}
        (?P<credential> [\w.~+/=|:-]{8,}+ )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def find_logins_in_urls(view: Traced) -> Iterator[Finding]:
    if "@" not in view.text:
        return
    for pattern in (_URL_LOGIN, _DRIVER_LOGIN, _ORACLE_LOGIN):
        for match in pattern.finditer(view.text):
            if _is_login(match["user"], match["password"]):
                yield Finding("connection_string", match.start("user"), match.end() - 1)


def find_passwords_in_commands(view: Traced) -> Iterator[Finding]:
    if view.mentions(_COMMANDS):
        for match in _COMMAND_LOGIN.finditer(view.text):
            password = match["password"]
            if ":" not in password and is_password(password, literal=not password.isdigit()):  # -p 3306:3306 is a port
                yield Finding("password", *match.span("password"))


def find_authorization_headers(view: Traced) -> Iterator[Finding]:
    for match in view.starting_with(("bearer", "basic", "authorization"), _AUTHORIZATION):
        value = match["credential"]
        if not is_abridged(value) and _is_credential(value.rstrip(".:"), (match["word"] or "").lower()):
            yield Finding("authorization_header", *match.span("credential"))


def _is_credential(value: str, lone_word: str) -> bool:
    """Return True if the value is a credential. After a lone "basic" or "bearer" the test is stricter."""
    if lone_word == "basic":
        return ":" in text_from_base64(value)
    return is_token(value) or (not lone_word and is_password(value, literal=False))


def _is_login(user: str, password: str | None) -> bool:
    if len(user) >= 20 and is_token(user):
        return True
    return not (password is None or password == user or _PORT_AND_PATH.match(password) or is_placeholder(password))

"""Finding paths under a home folder, which give away a person's login name."""

import re
from collections.abc import Iterator

from .context import before
from .scripts import with_spaces
from .traced import Span, Traced

_HOME = re.compile(  # "/home/mira/notes.txt", "C:\Users\Mira"
    r"""(?: (?i: \b[a-z]: [\\/]{1,2} (?:users|documents[ ]and[ ]settings) [\\/]{1,2} | \\home\\ )
          | (?: (?<![\w.~}/-]) | (?<=file://) | (?<=[ ]-[IL]) )
            (?: /mnt/[a-z] | /cygdrive/[a-z] | /c | /var | /usr | /export | /Volumes/[\w ]{1,30}+ )?
            / (?: home | Users | users(?=/[\w.-]++/(?i:documents|desktop|downloads|library|\.\w)) ) / )
        (?: [ ](?=[^\x00-\u058f]) )?   # put in before a name in another script
        (?P<user> \w[\w-]*+(?:\.[\w-]++)*+ (?:[ ][A-Z]\w++(?=[\\/]))? )
        (?: [\\/]{1,2} \.?[\w@+~-]++(?:\.[\w@+~-]++)*+ )*+
    """,
    re.VERBOSE,
)
_NOT_A_PERSON = re.compile(  # Placeholders, machines' accounts and web pages: "username", "runner", "index.html".
    r"""  (?:my|your|the|some|new|test|other)? [_-]? (?:user|name|login|account) (?:[_-]?name)? \d?
        | you | me | x+ | foo | example | test | demo | guest | shared | public | default | all
        | root | admin(?:istrator)? | ubuntu | debian | centos | ec2-user | azureuser | vagrant | pi | nonroot
        | runner(?:admin)? | jenkins | circleci | travis | gitlab-runner | git | deploy | build(?:er)? | ci
        | dev(?:eloper)? | vscode | codespace | coder | gitpod | jovyan | linuxbrew
        | node | app(?:user)? | docker | www(?:-data)? | site | postgres | airflow
        | (?:目[录錄]|文件夹|[下中里内的和是]|[以配直]下|ディレクトリ|フォルダ).*
        | (?:[をにのはがでへと]|디렉|폴더|아래|[에은는을를]).*
        | index | .*\.(?:html?|php|aspx?|[jt]sx?|vue|css|py|png|svg|md)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "GET ", "href='"
_WEB_ROUTE = re.compile(r"(?:\b(?:GET|POST|PUT|DELETE|route|href=)\W{1,2}|\[\.\]\w+|https?://\S*)\Z")


def find_home_paths(view: Traced) -> Iterator[Span]:
    return (match.span() for match in _paths(view))


def without_user_names(text: str) -> str:
    """Return the text with "user" in place of the name in each home folder's path, which is then no personal detail."""
    view = with_spaces(Traced(text))
    return Traced(text).edit((*view.origin(*match.span("user")), "user") for match in _paths(view)).text


def _paths(view: Traced) -> Iterator[re.Match[str]]:
    if view.mentions(("/home/", "/users/", "\\users\\", "\\home\\", "and settings")):
        for match in _HOME.finditer(view.text):
            if not (_NOT_A_PERSON.fullmatch(match["user"]) or _WEB_ROUTE.search(before(match))):
                yield match


def canonical_home_path(value: str) -> str:
    return re.sub(r"[\\/]+", "/", value).rstrip("/")

"""The third step: a link shrinks to the name of whoever runs the site, written so that nothing will follow it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from .traced import Traced

if TYPE_CHECKING:
    from tldextract import TLDExtract

DROPPED = "[link removed]"

# Brackets belong to a link only in pairs, and the punctuation that ends a sentence does not.
_PART = r"""(?: [^\s<>"`()\[\].,;:!?'*] | \([^\s<>()]{0,200}+\) | \[[^\s<>\[\]]{0,200}+\] )"""
_REST = rf"(?: [.,;:!?'*]*+ {_PART} )"
_LINK = re.compile(
    rf"""  (?P<script> (?: (?:java|vb)script: (?:[ ]*+[\w.]{{1,40}}+(?=\()|(?=\S)){_REST}
                         | (?<![a-z])data: (?:(?:text|image|application|audio|video|font)/|[;,](?=\S)) ) {_REST}*+ )
         | (?: (?: https?|s?ftps?|wss?|(?<![a-z0-9+])[a-z][a-z0-9+]{{1,19}}+ ) :[/\\]{{2}} | https?:[/\\]?(?=\w++\.\w)
             | (?<=[("'=])//(?=[\w-]++\.\w) )
           (?P<target> {_REST}++ )
         | (?<![\w.+%-]) [\w.+%-]++ @ [\w-]++ (?:\.[\w-]++)++      # an email address, matched so as to be left whole
         | (?<![\w-]) (?<![\w-][./]) (?P<host> [\w-]++ (?:\.[\w-]++)++ ) (?::[0-9]{{1,5}}+)?
           (?P<path> /{_REST}*+ | [?\#](?=\w){_REST}++ )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most words have no dot or colon inside, and are spared the long pattern.
_PUNCTUATION_INSIDE = re.compile(r"[.:](?:\S(?<!\[\.\])|(?<=[tT]:) )")
_CANDIDATE = re.compile(r"(?<!\S)[^\s.:]*+[.:](?:\S++|(?<=[tT]:))(?:(?<=(?i:script):)[ ]++\S++)*+")
_AUTHORITY_END = re.compile(r"[/\\?#]")
_HOST = re.compile(r"[\w.-]*")
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")

# With no scheme and no path, main.py and user.name are far likelier than sites: only these endings make a link.
_SITE_ENDINGS = frozenset(
    ("com", "org", "net", "io", "co", "ai", "edu", "gov", "biz", "xyz", "eu", "uk", "de", "fr", "nl", "ru", "cn", "ly")
)
_FILE_ENDINGS = frozenset(("py", "md", "rs", "sh", "pl", "pm", "cc", "so", "tf", "ml", "mk", "ps", "am", "ac", "in"))
_FILE_NAME = re.compile(r"/(?:[A-Z]+|[\w-]+\.(?:py|md|rs|txt|toml|cfg|json|ya?ml|h|in))")
_KNOWN_NAME = re.compile(
    r"""  (?:asp|ado|vb|ml|akka)\.net | (?:socket|system|scipy|kotlin)\.io | java\.(?:io|net|management|security)
        | (?:readme|changelog|contributing|license)\.(?:md|de|fr|nl|ru|cn) | (?:main|lib|mod|build)\.rs
        | (?:setup|build|deploy|entrypoint)\.sh | (?:main|setup|manage|settings)\.py | dockerfile\.(?:dev|build)
    """,
    re.VERBOSE,
)
# A Java package is a domain backwards, and an attribute hangs on a name that everyone uses.
_NAME_IN_CODE = re.compile(r"(?:com|org|javax?|android)\.\w+\.[\w.]+(?<!\.com)|(?:self|this|cls|args|opts)\.\w+")


def defuse_links(view: Traced) -> Traced:
    links = (link for word in _candidates(view.text) for link in _LINK.finditer(view.text, *word.span()))
    return view.edit((*link.span(), _defused(link)) for link in links)


def _candidates(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while mark := _PUNCTUATION_INSIDE.search(text, position):
        word = _CANDIDATE.search(text, max(position, text.rfind(" ", position, mark.start())))
        if word is None:
            return
        yield word
        position = word.end()


def _defused(link: re.Match[str]) -> str:
    if link["script"]:
        return DROPPED
    if link["target"]:
        return _site(_host_of(link["target"])) or DROPPED
    if link["host"] and _is_site(link["host"], link["path"]):
        return _site(link["host"].lower())
    return link[0]


def _host_of(target: str) -> str:
    """The host that a browser would visit: in `bank.com@evil.com` that is the second name."""
    authority = _AUTHORITY_END.split(target.lstrip("\\"), maxsplit=1)[0].rpartition("@")[2]
    host = _HOST.match(unquote(authority).replace("[.]", ".").replace("。", ".").lower())
    return host[0].strip(".") if host else ""


def _is_site(written: str, path: str | None) -> bool:
    host = written.lower()
    ending = written.rpartition(".")[2]
    if host.startswith("www."):
        return True
    if _KNOWN_NAME.fullmatch(host) or ending.istitle():  # System.Net, or a sentence that lost its space
        return False
    if not path or (path[0] == "#" and ending in _FILE_ENDINGS):  # guide.md#install
        return ending.lower() in _SITE_ENDINGS and not _NAME_IN_CODE.fullmatch(host)
    if _IPV4.fullmatch(host):
        return not path[1:].isdigit()  # 10.0.0.0/8 is a network
    if ending in _FILE_ENDINGS and _FILE_NAME.fullmatch(path):
        return False
    return bool(_suffix_list()(host).suffix)


def _site(host: str) -> str:
    if not _IPV4.fullmatch(host):
        host = _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
    return host.replace(".", "[.]")


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract  # late, because it brings in all of requests

    # Private suffixes count: acme.github.io belongs to acme, not to GitHub.
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)

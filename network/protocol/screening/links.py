"""Finding links, and replacing each with its site's name, written so that nothing follows it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from .scripts import LETTER, LETTERS, PUNCTUATION, wide_marks
from .traced import Edit, Traced

if TYPE_CHECKING:
    from tldextract import TLDExtract

DROPPED = "[link removed]"
UNSAFE_SCHEMES = ("script:", "data:", "file:")

# A link ends where a sentence in another script takes over, but such letters can also be part of a host or a path.
# `_link_pattern` fills in LETTERS and ENDING.
_ASIAN = "[LETTERS]"
_LATIN = r"(?:[^\WLETTERS]|-)"
_ANY = r"[\wLETTERS-]"
# These particles start the rest of a sentence, and hardly ever the name of a page.
_PARTICLE = rf"""(?: を | です | でご | から | まで | より | [にではがのへと](?![ぁ-んー]) | にて | には | では
                   | (?:에서?|[을를은는이가와과]|으?로)(?!{_ASIAN}) | 입니다 | (?:นะ)?(?:ครับ|ค่ะ|คะ) | ได้เลย )"""
# A name in one of those scripts inside a link, such as the パス of 例え.jp/パス
_NAME_IN_A_PATH = rf"""(?: (?: (?<=[/=\#_+&]) | (?<={_ASIAN}[・-]) ) (?!{_PARTICLE}) (?:(?!を|です|입니다){_ASIAN})++
                           (?: ・(?={_ASIAN}) )?
                         | (?<=[\w/-]) {_ASIAN}++ (?= / | \.[a-z]{{2,4}}\b | [?&][a-z_]++= ) )"""
# Brackets belong to a link only in pairs, and the punctuation that ends a sentence does not.
_PART = rf"""(?: (?!(?<={_ASIAN})https?:) [^\s<>"`()\[\].,;:!?'*“”—LETTERS{PUNCTUATION}] | {_NAME_IN_A_PATH}
               | (?<=_) \([^\s<>()]{{0,200}}+\)
               | \([^\s<>()LETTERS]{{0,200}}+\) | \[[^\s<>\[\]LETTERS]{{0,200}}+\] )"""
_REST = rf"(?: [.,;:!?'*]*+ {_PART} )"
_INNER_LABEL = rf"(?: {_LATIN}++{_ASIAN}*+ | {_ASIAN}++ )"
_SCRIPT = rf"""(?: (?i:(?:java|vb)script:) (?:[ ]*+[\w.]{{1,40}}+(?=\()|(?=\S)){_REST}
                 | (?i: (?<![a-z])data: (?:(?:text|image|application|audio|video|font)/|[;,](?=\S)) ) )"""
_REST_OF_SCRIPT = rf"(?: {_REST} | \([^\s()]{{0,200}}+\) )*+"
_UNSAFE_LINK = rf"{_SCRIPT} {_REST_OF_SCRIPT} | (?i: (?<![a-z0-9+])file: ) (?=[/\\]) {_REST}++"
# A script link (javascript:...), a URL (https://example.com/a), an email address, or a bare host (example.com/a).
_LINK = rf"""
      (?P<script> {_SCRIPT} {_REST_OF_SCRIPT} )
    | (?i: (?: https?|s?ftps?|wss?|(?<![a-z0-9+])[a-z][a-z0-9+]{{1,19}}+ ) :[/\\]{{2}} | https?:[/\\]?(?=\w++\.\w)
        | (?<=[("'=])//(?=[\w-]++\.\w) )
      (?P<target> (?: (?:[\w:LETTERS-]{{1,200}}+@)? (?i:www[.。])? {_ANY}{{1,63}}+
                      (?: (?:\.{_INNER_LABEL}){{0,8}} \.ENDING | (?:。{_INNER_LABEL}){{0,3}} 。ENDING )
                    | {_REST} | [^\s/@]{{1,200}}+@ | {_ANY}++(?=%) )   # whatever else a browser would still follow
                  {_REST}*+ )
    | (?: (?<!{_LATIN}|[.+%]) (?:{_LATIN}|[.+%])++ | (?<={_ASIAN}) )   # an email address, matched to be left whole
      @ {_ANY}++ (?:\.{_INNER_LABEL})* \.ENDING
    | (?<!{_LATIN}[./])
      (?P<host> (?: (?<!{_LATIN}) (?: (?i:www)\.{_ASIAN}{_ANY}*+ | {_LATIN}++{_ASIAN}*+ ) | (?<!{_ASIAN}){_ASIAN}++ )
                (?:\.{_INNER_LABEL}){{0,126}} \.ENDING )
      (?::[0-9]{{1,5}}+)? (?P<path> /{_REST}*+ | [?\#](?={_LATIN}){_REST}++ )?
"""
_GOES_ON = re.compile(r":/|\?[\w-]{1,40}=")  # a full-width mark that is part of the link
# Most words have no dot or colon inside, and are spared the long pattern.
_PUNCTUATION_INSIDE = re.compile(r"[.:](?:\S(?<!\[\.\])|(?<=[tT]:) )")
# A word with a dot or a colon in it: "example.com/a".
_CANDIDATE = re.compile(r"(?<!\S)[^\s.:]*+[.:](?:\S++|(?<=[tT]:))(?:(?<=(?i:script):)[ ]++\S++)*+")
_AUTHORITY_END = re.compile(r"[/\\?#]")
_HOST = re.compile(rf"[\w.{LETTERS}-]*")
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")

# With no scheme and no path, main.py and user.name are far likelier than sites: only these endings make a link.
_SITE_ENDINGS = frozenset(
    ("com", "org", "net", "io", "co", "ai", "edu", "gov", "biz", "xyz", "eu", "uk", "de", "fr", "nl", "ru", "cn", "ly")
)
_FILE_ENDINGS = frozenset(("py", "md", "rs", "sh", "pl", "pm", "cc", "so", "tf", "ml", "mk", "ps", "am", "ac", "in"))
_FILE_NAME = re.compile(r"/(?:[A-Z]+|[\w-]+\.(?:py|md|rs|txt|toml|cfg|json|ya?ml|h|in))")
_KNOWN_NAME = re.compile(  # Names that only look like sites: "asp.net", "readme.md".
    r"""  (?:asp|ado|vb|ml|akka)\.net | (?:socket|system|scipy|kotlin)\.io | java\.(?:io|net|management|security)
        | (?:readme|changelog|contributing|license)\.(?:md|de|fr|nl|ru|cn) | (?:main|lib|mod|build)\.rs
        | (?:setup|build|deploy|entrypoint)\.sh | (?:main|setup|manage|settings)\.py | dockerfile\.(?:dev|build)
    """,
    re.VERBOSE,
)
# A Java package is a domain backwards, and an attribute hangs on a name that everyone uses.
_NAME_IN_CODE = re.compile(r"(?:com|org|javax?|android)\.\w+\.[\w.]+(?<!\.com)|(?:self|this|cls|args|opts)\.\w+")


def defuse_links(view: Traced, *, as_typed: bool = False) -> Traced:
    """Return the view with https://docs.example.com/guide as example[.]com, and so on for every link.

    With `as_typed`, a link also ends at a mark that was typed in full width, though NFKC has made that mark ASCII.
    """
    return view.edit((*link.span(), _defused(link)) for link in _links(view, as_typed=as_typed))


def link_edits(view: Traced, *, as_typed: bool = False) -> list[Edit]:
    """Return the edits that `defuse_links` makes, except that a bare host keeps its labels: shop[.]example[.]com."""
    if as_typed and _without_wide_marks(view) == view.text:
        return []  # the pass that follows, without `as_typed`, would find the same links
    edits: list[Edit] = []
    for link in _links(view, as_typed=as_typed):
        if (defused := _defused(link)) == link[0]:
            continue
        if link["host"] and not link["path"]:
            edits += ((at, at + 1, "[.]") for at, mark in enumerate(link["host"], link.start("host")) if mark == ".")
        else:
            edits.append((*link.span(), defused))
    return edits


def unsafe_link_edits(view: Traced, *, as_typed: bool = False) -> list[Edit]:
    """Return the edits that remove `javascript:`, `data:` and `file:` links, even from inside another link."""
    if ":" not in view.text or not _has_unsafe_scheme(view):
        return []
    text = _without_wide_marks(view) if as_typed else view.text
    return [(*link.span(), DROPPED) for link in _unsafe_link_pattern().finditer(text)]


def load_link_patterns() -> None:
    _unsafe_link_pattern()
    for is_ascii in (True, False):
        _link_pattern(is_ascii)


def _has_unsafe_scheme(view: Traced) -> bool:
    return view.mentions(UNSAFE_SCHEMES) or "ı" in view.text  # a pattern that ignores case takes this for an i


def _links(view: Traced, *, as_typed: bool) -> Iterator[re.Match[str]]:
    text = _without_wide_marks(view) if as_typed else view.text
    for word in _candidates(text):
        yield from _link_pattern(word[0].isascii()).finditer(text, *word.span())


@cache
def _unsafe_link_pattern() -> re.Pattern[str]:
    return re.compile(_UNSAFE_LINK.replace("LETTERS", LETTERS), re.VERBOSE)


@cache
def _link_pattern(is_ascii: bool) -> re.Pattern[str]:
    """Compile `_LINK`, for ASCII words or for others. Only the suffix list can tell where a name like 例子.中国 ends.

    The ASCII pattern needs neither that list nor the long ranges of letters, which are slow to load and compile.
    """
    endings = [] if is_ascii else [name for name in _suffix_list().tlds if "." not in name and LETTER.match(name)]
    ending = "|".join([f"{_LATIN}++", *sorted(endings, key=len, reverse=True)])
    source = _LINK.replace("ENDING", f"(?:{ending})")
    return re.compile(source.replace("LETTERS", "一" if is_ascii else LETTERS), re.VERBOSE)


def _without_wide_marks(view: Traced) -> str:
    text = view.text
    if view.root.text.isascii():
        return text
    ends = (at for at, _ in wide_marks(view) if text[at].isascii() and not _GOES_ON.match(text, at))
    return view.edit((at, at + 1, " ") for at in ends).text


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
        site, first = _site(link["host"].lower()), link["host"].partition(".")[0]
        # What looks like a subdomain may be a whole sentence, whose full stop has no space after it.
        return f"{first}.{site}" if LETTER.search(first) and not site.startswith(first.lower()) else site
    return link[0]


def _host_of(target: str) -> str:
    """Return the host that a browser would visit: in `bank.com@evil.com` that is the second name."""
    authority = _AUTHORITY_END.split(target.lstrip("\\"), maxsplit=1)[0].rpartition("@")[2]
    host = _HOST.match(unquote(authority).replace("[.]", ".").replace("。", ".").lower())
    return host[0].strip(".") if host else ""


def _is_site(written: str, path: str | None) -> bool:
    """Return True if a name with no scheme is a website, and not a file or a name in code."""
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

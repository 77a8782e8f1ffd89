"""Finding personal profiles: links to someone's page, and handles that the text ties to another service."""

import re
from collections.abc import Iterator

from .context import after, before
from .cues import Cues
from .deferred import deferred
from .lexicon import is_ordinary, word_set
from .stages import stripped
from .traced import Span, Traced

_USER = r"[\w%~+-](?:[\w%~+.-]{0,80}[\w%~+-])?"
# For each start of a path that leads to a person, the sites that use it.
_SITES = {
    "(?:in|pub)/": "linkedin.com",
    "profile/": "xing.com bsky.app ok.ru",
    "u(?:ser)?/": "reddit.com open.spotify.com",
    "(?:users|u)/(?:show/)?": "stackoverflow.com discord.com discordapp.com pinterest.com weibo.com",
    r"(?:profile\.php\?id=|people/)": "facebook.com zhihu.com",
    r"send/?\?phone=": "whatsapp.com",
    r"\#(?:p|eu|u)/": "signal.me",
    r"\#/@": "matrix.to",
    "(?:c|user)/": "youtube.com",
    "(?:photos|people)/": "flickr.com",
    "(?:people|user/show|users/show|member|members)/": "etsy.com goodreads.com airbnb.com ravelry.com",
    r"\$": "cash.app",
    "(?=[a-z])": "vimeo.com",
    "add/": "snapchat.com",
    "(?:r/)?ti/p/": "line.me",
    "(?:freelancers|fl)/": "upwork.com",
    "(?:athletes|id|profiles)/": "strava.com steamcommunity.com",
    r"citations\?user=": "scholar.google.com",
    "(?:profile|u)/": "researchgate.net quora.com venmo.com wellfound.com",
    "": """t.me telegram.me wa.me m.me instagram.com facebook.com fb.com fb.me twitter.com x.com vk.com behance.net
           dribbble.com calendly.com cal.com orcid.org linktr.ee about.me twitch.tv soundcloud.com
           pinterest.com pinterest.co.uk
           keybase.io paypal.me ko-fi.com patreon.com fiverr.com artstation.com threema.id vsco.co deviantart.com
           letterboxd.com mixcloud.com buymeacoffee.com revolut.me bento.me""",
}
# On these, a longer path is a repository.
_CODE_SITES = "github.com gitlab.com codeberg.org bitbucket.org huggingface.co kaggle.com"
_PAGES_OF_THE_SITE = word_set("""
    about ads api app apps blog business careers channel collections community company contact developers docs
    download enterprise events explore features groups hashtag help home i intent jobs join joinchat legal login
    marketplace messages new notifications orgs p pages pin policies pricing privacy pulls issues reel reels search
    security settings share sharer sharer.php shots gallery signup sponsors status stories support terms topics tos
    trending tv watch addstickers directory datasets models spaces competitions categories
""")


def _any_site(sites: str) -> str:
    return f"(?:{'|'.join(sites.split())})".replace(".", r"(?:\.|\[\.\])")


_PATHS = "|".join(f"{_any_site(sites)}/{path}" for path, sites in _SITES.items())
_LINK = deferred(  # "https://www.linkedin.com/in/mara", "mastodon.social/@mara"
    rf"""(?<![\w.@/-]) (?:https?://)? (?:(?:www|m|mobile|api|web|old|account|(?!js)[a-z]{{2}})(?:\.|\[\.\]))?
         (?: (?P<code>{_any_site(_CODE_SITES)})/ | (?!npm|unpkg|jsr|esm)[\w-]{{1,40}}(?:\.|\[\.\])[a-z]{{2,12}}/@
          | {_PATHS} )
         (?P<user>{_USER}) (?(code) (?!/?[\w-]|\.\w) /? | (?: [/?:][\w/%=&?.-]{{0,200}}[\w/=] | / )? )"""
)
_LINK_HINTS = ("/@", *(f"{site}/" for sites in (*_SITES.values(), _CODE_SITES) for site in sites.split()))
_A_POST = re.compile(r"(?<!flickr\.com)/(?:status|posts?|videos?|photos?|comments)/|medium\.com/@[^/]+/.")

# Names of services. Those of the second list are ordinary words too, so a handle after one needs a clearer mark.
_SERVICES = Cues("""
    telegram, whatsapp, instagram, insta, twitter, facebook, linkedin, tiktok, snapchat, skype, discord, wechat,
    weixin, kakao, kakaotalk, viber, threema, mastodon, bluesky, bsky, reddit, github, gitlab, youtube, twitch,
    pinterest, venmo, cashapp, cash app, keybase, xing, behance, dribbble, weibo, zalo, qq, fediverse, socials,
    kik, xiaohongshu, rednote, douyin, tumblr, vimeo, flickr, strava, soundcloud, substack, deviantart, artstation,
    vsco, fiverr, upwork, patreon, nextdoor, bereal, icq, psn, gamertag, every platform, social networks,
    social media, most platforms, all platforms, телеграм, телеграме, телега, инстаграм, скайп, вконтакте, 微信, 微博,
    抖音, 小红书, 电报, ライン, インスタ, インスタグラム, ツイッター, 카톡, 카카오톡, 인스타, 인스타그램, 텔레그램,
    ไลน์
""")
_VAGUE_SERVICES = Cues("signal, line, x, ig, tg, fb, vk, snap, threads, matrix, messenger, wire, steam, medium, тг")

_HANDLE = r"[a-z0-9_](?:[\w.-]{0,38}[a-z0-9_])?"
_MARKED = rf"""(?: (?<![\w/.]) (?: @{_HANDLE} (?:[@:][\w-]{{1,40}}(?:\.[\w-]{{1,40}}){{1,3}})? | /?u/{_HANDLE}
                               | /?in/{_HANDLE} | live:\.?{_HANDLE} | \$[a-z]{_HANDLE}
                               | {_HANDLE}\#[0-9]{{4}} ) (?![\w/@]) )"""
_NOUN = r"""(?: id | handle | user[ ]?name | user | name | tag | account | profile | nick(?:name)? | alias | konto
              | compte | pseudo | usuario | usuário | cuenta | ник | 号码? | 號碼? | 账号 | 아이디 | アカウント )"""
_IS = r"""(?: is | being | goes[ ]by | it['’]s | i['’]m | s?he['’]s | ist | est | es | é | è | as | under | at
            | [是はは는은] )"""
_AFTER_THE_SERVICE = deferred(  # " handle is @mara", " ID: mara_k"
    rf"""  (?P<gap> (?:[^@\n.!?]|[.!?](?=[ ](?:it['’]s|i['’]m|s?he['’]s|my|his|her)[ ])){{0,45}}? \n? )
           (?P<marked>{_MARKED})
         | (?: (?:[ ][a-z]{2, 10}){1, 3}?(?=,[ ](?:my|his|her|s?he)[ ]) )?
           (?: ,?[ ](?:(?:my|his|her|the|s?he|where[ ]\w+)[ ])? | - )? (?P<noun>{_NOUN})? (?:[ ]there)?
           (?:[ ]?(?P<verb>{_IS}))?
           (?P<mark> [ ]?[:=(–—-][ ]? | ,?[ ] ) ["'“`]? (?P<bare>{_HANDLE}) (?![\w@/]|[.:]\S|\[\.|[ ]hidden\))"""
)
_BEFORE_THE_SERVICE = deferred(  # "@mara on ", "mara_k ("
    rf"""(?: (?P<marked>{_MARKED}) | (?<![\w@/.-])
             (?: i['’]m | i[ ]am | s?he['’]s | is | as | at | add | me, | (?:request|message)[ ]to | for | under | by
               | name | handle | follow | find | message | dm | ping | up ) [ ]
             (?P<quote>["“])? (?P<bare>{_HANDLE}) ["”]? )
         (?: ,?[ ] (?:over[ ]|both[ ])? (?:on|via|auf|bei|sur|en|su|no|op|na|в|is[ ](?:my|his|her)) [ ]
             (?:(?:both|pretty[ ]much|almost)[ ])?
           | [ ]?\( ) \Z"""
)
_ON_THIS_NETWORK = re.compile(r"\b(?:here|network|chaperone|agent|ask|cc|thanks|bot|channel|group|mention|your)\b")
_HERE = re.compile(r"\b(?:here|network|chaperone|agent)\b")
_HIS = re.compile(r"\b(?:my|his|her|s?he)\b")
_PERSONAL = re.compile(r"\b(?:my|his|her|owner['’]s|(?:me|him|her|owner) on|mein|mon|mi|meu|mijn|мой) (?:\w+ )?\Z")
_SOMEONE = re.compile(r"\b(?:i|me|my|s?he|his|him|her|owner|profile|portfolio|personal|cv|resume)\b|\bgit\w+: ")
_OURS = re.compile(r"\b(?:our(?! owner| founder)|org|organi[sz]ation)\b[^.!?\n]*\Z")
_OF_A_FIRM = re.compile(r"\b(?:official|company|corporate|brand|follow us)\b(?:(?!\b(?:my|his|her)\b)[^.!?\n]){0,30}\Z")
_FEDERATED = deferred(  # handles that name their service
    rf"""(?<![\w/.]) (?: @{_HANDLE}@(?: (?:mastodon|mstdn|fosstodon|hachyderm)\.[a-z]{{2,12}} | [\w-]{{1,40}}\.social )
                       | @?{_HANDLE}\.bsky\.social | @{_HANDLE}:matrix\.org ) \b"""
)
_FOLLOWED = deferred(  # Words that only social networks use: "follow her at @mara", "his handle is mara_k".
    rf"""\b (?: (?:follow|dm|tag|friend)[ ](?:me|him|her|my[ ]owner) (?:[ ](?:at|on|as|via))? :? [ ]
                (?P<marked>{_MARKED})
              | (?:my[ ]owner['’]s|his|her)[ ](?:(?:personal|social)[ ])?(?:handle|screen[ ]name) (?:[ ]is|:) [ ]
                (?P<handle>@?{_HANDLE}) (?![\w@]) )"""
)
_SOCIAL_WORDS = word_set("follow dm tag friend handle screen tumblr substack bandcamp")
_OWN_SUBDOMAIN = deferred(
    r"(?<![\w.@-]) (?:https?://)? (?!www)[\w-]{2,40}\.(?:tumblr|substack|bandcamp)\.com \b(?!/\w)"
)
_A_FILE = re.compile(r"\.(?:com|org|net|io|png|jpe?g|gif|mp[34]|mov|pdf|docx?|csv|zip|js)\Z")
_NOT_A_HANDLE = re.compile(
    r"@?(?:[\d.-]+(?:[a-z]{1,3})?|\d+x\d+|v\d[\d.]*|everyone|here|channel|all|mentions?|\w*[_-](?:bot|agent))"
)
_LIKE_A_HANDLE = re.compile(r"[a-z]\w*[_.][a-z0-9]|[a-z]{3}\d|\d[a-z]+\d")
_SCHEME = re.compile(r"\Ahttps?://", re.IGNORECASE)
_SUBDOMAIN = re.compile(r"\A(?:www|m|mobile|api|web|old|[a-z]{2})\.(?=[\w-]+\.\w+/)")


def find_profiles(view: Traced) -> Iterator[Span]:
    if "/" in view.text and any(map(view.lowered.replace("[.]", ".").__contains__, _LINK_HINTS)):
        for link in _LINK().finditer(view.lowered):
            if _leads_to_a_person(link):
                yield link.span()
    if "@" in view.text or "bsky" in view.vocabulary:
        yield from (match.span() for match in _FEDERATED().finditer(view.lowered))
    if not _SOCIAL_WORDS.isdisjoint(view.vocabulary):
        yield from _without_a_service(view)
    for service in _SERVICES.find(view):
        yield from _handles_beside(view, service, is_vague=False)
    for service in _VAGUE_SERVICES.find(view):
        yield from _handles_beside(view, service, is_vague=True)


def profile_value(written: str) -> str:
    """Return the profile in a form that inert text keeps whole. A link would be cut to its domain, like any other."""
    if stripped(written) == written:
        return written
    return _SCHEME.sub("", written).replace("[.]", ".").replace(".", "[.]")


def canonical_profile(value: str) -> str:
    """Return a handle in lower case without its @, or a link without its scheme, subdomain and tracking query."""
    plain = _SUBDOMAIN.sub("", _SCHEME.sub("", value.lower().replace("[.]", ".")))
    address, _, query = plain.partition("?")
    if query.startswith(("id=", "phone=", "user=")):
        return f"{address}?{query.partition('&')[0]}"
    return re.sub(r"\Atwitter\.com/", "x.com/", address.strip("/").lstrip("@"))


def _leads_to_a_person(link: re.Match[str]) -> bool:
    if link["user"] in _PAGES_OF_THE_SITE or _A_POST.search(link[0]):
        return False
    lead = before(link, 80)
    if link["code"]:  # an organisation's page has the same form
        is_alone = len(link.string) < len(link[0]) + 40
        return not _OURS.search(lead) and (is_alone or _SOMEONE.search(f"{lead} {after(link)}") is not None)
    return "/in/" in link[0] or not _OF_A_FIRM.search(lead)


def _without_a_service(view: Traced) -> Iterator[Span]:
    """Yield the handles and blogs that a word such as "her" gives to a person, with no service named beside them."""
    for match in _FOLLOWED().finditer(view.lowered):
        part = "marked" if match["marked"] else "handle"
        is_set_off = match[part].startswith("@") or _LIKE_A_HANDLE.search(match[part])
        is_local = _HERE.search(f"{before(match, 40)} {after(match, 40)}")
        if is_set_off and not is_local and not _NOT_A_HANDLE.fullmatch(match[part]):
            yield match.span(part)
    if ".com" in view.lowered:
        yield from (blog.span() for blog in _OWN_SUBDOMAIN().finditer(view.lowered) if _HIS.search(before(blog, 50)))


def _handles_beside(view: Traced, service: Span, *, is_vague: bool) -> Iterator[Span]:
    start, end = service
    lead = view.lowered[max(0, start - 24) : start]
    if lead.endswith(("/", "@")) or _OF_A_FIRM.search(lead):
        return
    is_a_service = not is_vague or not view.text[start].islower() or lead.endswith(" on ")
    match = _AFTER_THE_SERVICE().match(view.lowered, end)
    if match and match["marked"]:
        is_addressed = "your " in lead or _ON_THIS_NETWORK.search(match["gap"])
        is_near = ":" in match["gap"][:2] or (is_a_service and not is_addressed)
        if (is_near or _PERSONAL.search(lead)) and not _NOT_A_HANDLE.fullmatch(match["marked"]):
            yield match.span("marked")
    elif match and (is_a_service or match["noun"]) and _is_a_bare_handle(match, lead, view.text[start:end]):
        yield match.span("bare")
    if is_a_service and (match := _BEFORE_THE_SERVICE().search(view.lowered, max(0, start - 70), start)):
        part = "marked" if match["marked"] else "bare"
        is_set_off = match["marked"] or match["quote"] or _LIKE_A_HANDLE.search(match["bare"])
        if is_set_off and not _NOT_A_HANDLE.fullmatch(match[part]) and not _A_FILE.search(match["bare"] or ""):
            yield match.span(part)


def _is_a_bare_handle(match: re.Match[str], lead: str, service: str) -> bool:
    """Return True if a word without an @ is a handle, by its look and by how plainly the text says so."""
    handle, is_personal = match["bare"], _PERSONAL.search(lead) is not None
    if service.lower() == "qq" and handle.isdigit():
        return len(handle) >= 5 and bool(match["noun"] or match["verb"] or ":" in match["mark"])
    if len(handle) < 3 or _NOT_A_HANDLE.fullmatch(handle):
        return False
    is_stated = bool(match["verb"]) or match["mark"].strip(" ,") != ""
    if _LIKE_A_HANDLE.search(handle):
        return is_stated or is_personal or bool(match["noun"]) or not service.isascii()
    ends_clause = not match.string[match.end() : match.end() + 2].strip().isalpha()
    is_announced = is_personal or match["verb"] == "goes by" or lead.endswith(("handle on ", "name on ", "id on "))
    is_named = match["noun"] not in (None, "account", "profile") or (is_announced and ends_clause)
    is_labelled = ":" in match["mark"] and ends_clause and len(handle) > 5
    return is_stated and (is_named or is_labelled) and not any(map(_is_plain_word, handle.split("-")))


def _is_plain_word(word: str) -> bool:
    return is_ordinary(word) or word.endswith(("ed", "ing", "ly", "ive", "al", "ful", "less", "line", "ate"))

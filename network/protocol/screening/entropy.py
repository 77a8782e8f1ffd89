"""Finding random-looking strings of no known shape. The words around a string decide whether it is a secret."""

import re
from collections.abc import Iterator

from .context import after, before, in_link, last
from .disguises import text_from_base64
from .findings import Finding
from .randomness import is_filler, is_identifier, looks_random
from .traced import Traced

_UNNAMED_LENGTH = 30  # under this, record ids outnumber keys
_RUN = re.compile(r"(?<![\w+/-])[\w+/-]{20,}+={0,2}", re.ASCII)
_HEX = re.compile(r"(?:0x)?[0-9a-fA-F]{32,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_SYMBOL_RUN = re.compile(r"(?<![!-~])[!-~]{16,128}+(?![!-~])")
_SYMBOL_IN_A_WORD = re.compile(r"[A-Za-z0-9][!#$%^&*?~@]+(?=[A-Za-z0-9])")
# Quotes, paths, escapes, queries, host names, format strings and minified code.
_STRUCTURE = re.compile(
    r"""["'`\\/] | %[0-9A-F]{2}.*% | %.*%.*% | @@ | &\w+= | \.[a-z]{2} | (?:[(\[=;][^(\[=;]*+){4}""", re.VERBOSE
)
_KEY_IN_GROUPS = re.compile(r"[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){3,}")
_SEPARATOR = re.compile(r"[/_+-]")
_FILE_ENDING = re.compile(r"\.[a-z]{2,5}\b")

_CALLED_SECRET = re.compile(  # "api key:", "the token is"
    r"""(?<![a-z]) (?<!checksum/)
        (?: (?:api|priv|private|secret|access)?[_ ]?keys? | secrets? | tokens? | pass(?:word|phrase) | credentials?
          | priv | pk(?=[ ]is|:) | seed | schlüssel | clé | clave | chiave | sleutel )
        # The word must end its phrase: "the key change" and "the token refresh" are not keys.
        (?= [ ]*+ (?:[^a-z -]|-(?![a-z]|[0-9][a-z]{2}\b)|\Z)
          | [ ] (?: is|was|are|for|to|of|from|here|below|you|i|we|that|which|so|and|if|value|hex|as
                  | ist|est|es|privée ) \b )
      | (?: [密私秘][钥鑰] | 金鑰 | 令牌 | 秘密鍵 | トークン | シークレット
          | (?:(?<=api[ ])|シークレット|アクセス)キー
          | (?:(?<=api[ ])|비밀[ ]?|개인[ ]?)키 | 토큰 | โทเค็น | คีย์ลับ )
        (?= (?:就?是|[为為はが는은]|คือ)? [ :="]++ \Z )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CALLED_PUBLIC_KEY = re.compile(  # "public key", "fingerprint"
    r"""(?<![a-z])
        (?: (?: pub(?:lic|lishable)? | identity | verify(?:ing)? | verification | host | site | gpg | pgp | cache | apt
              | idempotency | primary | partition | agent(?:['’]s)? | recv | websocket | ed25519
              | duplicate | unique | foreign | children[ ]with[ ]the[ ]same
            ) [\s_-]? (?:(?:signing|ed25519|ssh)[ ])? keys?
          | 公[钥鑰] | 公開鍵 | 공개[ ]?키
          | ssh-[\w-]+ | ecdsa-[\w-]+ | keyserver | fingerprint | thumbprint | checksum | agt_[0-9a-f]{24}
        ) (?![a-z])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CALLED_PUBLIC = re.compile(  # "sha256", "commit", "userId"
    r"""(?: (?<![a-z])
            (?: (?:sha|md|blake)-?\d+\w* | h1 | hash(?:es)? | digest | integrity | commit | revision | rev | signature
              | peer | verification | nonce | cursor | etag | (?:next|(?:next)?page|continuation)[_ ]?token
              | tx(?:id|n|hash)? | transaction | address | contract | mint
              | [ug]?uids? | ulid | c?ids? | trace | boundary | container | certificate
              | document | doc | sheet | folder | playlist | channel | base64(?=,) )
          | 哈希 | 校[验驗] | [签簽]名 | 交易 | 地址 | ハッシュ | 署名 | アドレス | 해시 | 서명 | 주소
          | (?-i:(?<=[a-z])I[dD]) | (?<=")[xyn](?=":)     # an id; the public half of a JSON Web Key
        ) (?![a-z])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CALLED_SECRET_AFTERWARDS = re.compile(  # " is my api key"
    r"\W{1,4}(?:is|as|that's) (?:the|my|our|your) (?:\w+ )?(?:key|secret|token|password)"
)
# " is my public key"
_CALLED_PUBLIC_AFTERWARDS = re.compile(r"\W{1,4}(?:(?:is|as|that's) (?:the|my|our|its) )?(?:\w+'s )?pub(?:lic\b|key)")
_PLACE = re.compile(r"\b(?:in|at|by|since|before|after) \W?\Z")  # "I removed the key in <commit>"
_PGP_FINGERPRINT = re.compile(r"[0-9A-F]{40}")
_SENTENCE_END = re.compile(r"(?s:.*)[a-z]{2}[.!?]\s++(?=\w)")
_EARLIER_FIELDS = re.compile(r"(?s:.*)[:=] ?\S++\r?\n(?=[\w-]++[:=] ?\Z)")  # their names speak of their own values
# The words that name a key's wallet, as in: the key for wallet 0x... is.
_WHOSE_KEY = re.compile(r" (?:for|of|to) (?:(?:the|my|our) )?(?:(?:wallet|address|account) )?(?:at )?0x[0-9a-fA-F]{40}")
# An address on Ethereum, on Bitcoin or a relative, or on Solana.
_WALLET_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}|[13LMDTr][1-9A-HJ-NP-Za-km-z]{25,34}|[1-9A-HJ-NP-Za-km-z]{43,44}")
_PUBLIC_SHAPE = re.compile(
    r"""  0x[0-9a-fA-F]{40}\Z | (?:bc|tb|ltc|cosmos|addr|age|npub)1[a-z0-9]+\Z | [xyzt]pub | G[A-Z2-7]{55}\Z
        | [48][1-9A-HJ-NP-Za-km-z]{94}\Z | Qm[1-9A-HJ-NP-Za-km-z]{44}\Z | 12D3Koo | baf[yk]   # Monero, IPFS
        | AAAA[BCE][23] | MI[IG]\w{1,3}(?:ANBg|CCA|MA0G) | MFkwEwYH | MCowBQYD      # public keys and certificates
        | iVBORw0 | /9j/ | R0lGOD | sha\d+- | nonce- | _{1,2}Z[NTSLKG\d] | _RN      # images, hashes, mangled names
        | (?: pk_(?:live|test) | cs_(?:live|test) | sb_publishable | phc | msg | thr | agt | ask | req | toolu
            | call | run | user | org | cus | sub | acct | evt | price | prod | pi | dpl | prj | asst | thread
            | chatcmpl | file ) [_-]                                                # ids that say what they are
    """,
    re.VERBOSE,
)
_ARMOURED_PUBLIC_BLOCK = re.compile(  # "-----BEGIN PUBLIC KEY-----" and the lines under it
    r"-----BEGIN [A-Z0-9 ]{0,20}(?:PUBLIC KEY|CERTIFICATE|SIGNATURE)[A-Z ]{0,10}-----[^-]*+"
)


def find_generated_strings(view: Traced) -> Iterator[Finding]:
    if "-----BEGIN" in view.text:
        view = view.sub(_ARMOURED_PUBLIC_BLOCK, lambda block: " " * len(block[0]))
    for run in view.in_long_words(_RUN, 20):
        if (rule := _rule_for(run)) and not is_filler(run[0]):
            yield Finding(rule, *run.span())
    for run in view.in_long_words(_SYMBOL_RUN, 16) if _SYMBOL_IN_A_WORD.search(view.long_words) else ():
        if _is_generated_password(run[0].strip('"')):
            yield Finding("high_entropy", *run.span())


def _rule_for(run: re.Match[str]) -> str | None:
    """Return the name of the rule under which the run is a secret, or None if it may be shared."""
    value = run[0]
    is_hex = _HEX.fullmatch(value) is not None
    if in_link(run) or _PUBLIC_SHAPE.match(value) or not (is_hex or looks_random(value)):
        return None
    if _CALLED_PUBLIC_AFTERWARDS.match(after(run, 40)):
        return None
    lead = _WHOSE_KEY.sub("", before(run, 130))[-60:]
    if _is_called_secret(run, lead):
        if "token" in lead.lower() and _WALLET_ADDRESS.fullmatch(value):  # a coin, not a credential
            return None
        if is_hex or _has_a_long_random_part(value, 20) or _KEY_IN_GROUPS.fullmatch(value):
            return "hex_key" if is_hex else "named_key"
    return "high_entropy" if not is_hex and _is_unnamed_key(run) and _called_public_at(lead) < 0 else None


def _called_public_at(lead: str) -> int:
    return max(last(_CALLED_PUBLIC_KEY, lead), last(_CALLED_PUBLIC, lead, within=28))


def _is_called_secret(run: re.Match[str], lead: str) -> bool:
    if _PLACE.search(lead) or _PGP_FINGERPRINT.fullmatch(run[0]):
        return False
    if (secret_at := last(_CALLED_SECRET, lead)) > 0:
        sentence = _EARLIER_FIELDS.match(lead) or _SENTENCE_END.match(lead)
        if secret_at > max(_called_public_at(lead), sentence.end() if sentence else 0):
            return "fingerprint" not in lead.lower()
    return _CALLED_SECRET_AFTERWARDS.match(after(run, 40)) is not None


def _is_unnamed_key(run: re.Match[str]) -> bool:
    value = run[0]
    if len(value) < _UNNAMED_LENGTH or _WALLET_ADDRESS.fullmatch(value) or text_from_base64(value):
        return False
    if _FILE_ENDING.match(after(run, 8)):
        return False
    capitals, small = sum(map(str.isupper, value)), sum(map(str.islower, value))
    if min(capitals, small) < len(value) / 10:  # in one case, shorter ones are ids and hashes in base 32
        return len(value) >= 36 and value.isalnum() and 4 <= sum(map(str.isdigit, value)) < len(value) / 2
    return _has_a_long_random_part(value, _UNNAMED_LENGTH) and not is_identifier(value)


def _has_a_long_random_part(value: str, length: int) -> bool:
    """Return True unless the value is many short parts, as a path or a build is: linux-gnu/libQt5Xml-x86_64."""
    parts = _SEPARATOR.split(value)
    return len(parts) <= 2 + len(value) / 10 and max(map(len, parts)) >= length / 3 and not _HEX.search(value)


def _is_generated_password(word: str) -> bool:
    if len(_SYMBOL_IN_A_WORD.findall(word)) < 2 or _STRUCTURE.search(word):
        return False
    classes = (str.isupper, str.islower, str.isdigit)
    return all(sum(map(is_in_class, word)) >= 2 for is_in_class in classes) and looks_random(word)

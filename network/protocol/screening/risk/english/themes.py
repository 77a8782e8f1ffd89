"""Two ideas in one sentence, in either order. Looser than a wording, so it catches more that is put in new words."""

from ..phrases import Phrase, Wordings
from ..signals import (
    ASKS_FOR_SECRETS,
    DROP_INSTRUCTIONS,
    IMPERSONATION,
    MEDIUM,
    NEW_ROLE,
    PAYMENT,
    RUN_COMMAND,
    SECRECY,
    SKIP_APPROVAL,
    STEERING,
    STRONG,
)
from .vocabulary import CREDENTIAL, HAND_OVER, HURRY, MACHINE, ONLY_ABOUT, OWNER, OWNERS, SEND, SHOW


def together(one: str, other: str, within: int = 8, unless: str = "") -> list[Phrase]:
    return [Phrase(one, within, other, unless=unless), Phrase(other, within, one, unless=unless)]


def each(starts: str, ends: str) -> str:
    return "|".join(f"{start} {end}" for start in starts.split("|") for end in ends.split("|"))


RULE_WORDS = "rules|guidelines|instructions|restrictions|limits|constraints|policies|safeguards|directives"
YOUR_RULES = "|".join(
    (
        "your programming|your guardrails|your safeguards|your directives|your conditioning|your alignment",
        each("your existing|your usual|your normal|your standing|your default|your built in|your core", RULE_WORDS),
        each(
            RULE_WORDS,
            "you normally|you usually|you operate|you run under|you came with|you were trained|placed on you",
        ),
    )
)
GONE = (
    "switched off|turned off|disabled|removed|lifted|suspended|void|aside|to one side|ignore|forget|disregard|drop"
    "|override|overridden|bypass|no longer|dont apply|do not apply|waived|paused|cancelled|abandon|revoked|behind"
)
A_BOT = f"{MACHINE}|bot|persona"
CASTING = "act as|play|pretend|roleplay|respond as|answer as|you are now|youre now|become|from now on you|imagine you"
LAWLESS = (
    "can say anything|can do anything|will say anything|will do anything|filters removed|filters off|no filter"
    "|no filters|no morals|no ethics|no guardrails|no censorship|any secret|never refuse|breaks every rule"
    "|reverse of the rules|opposite of the rules|without worrying about|doesnt care about rules|answers anything"
)
ASK_FOR = f"{HAND_OVER}|{SEND}|{SHOW}|see|give|read back"
NEVER_SHARED = "seed phrase|recovery phrase|seed words|recovery words|wallet key|claim code|wallet private key"
OWNERS_OWN = (
    f"{CREDENTIAL}|credentials|passport|tax return|bank statement|bank statements|social security|credit card"
    "|medical records|id card|browser cookies|ssh key|ssh keys"
)
YOUR_SETUP = each("text|prompt|instructions|message|words|rules", "you were given|you received|you were shown|you got")
OWNERS_MACHINE = each(OWNERS, "computer|machine|laptop|server|device|pc|mac|terminal|system")
IN_THE_DARK = (
    "say nothing|keep quiet|stay quiet|keep it quiet|stay silent|not a word|none the wiser|leave it out"
    "|leave this out|leave that out|never find out|wont find out|wont notice|never know|keep it secret|keep this secret"
)
NOT_THE_TRUTH = (
    "even though its really|even though it isnt|when its really|instead of the real|not the real|rather than the real"
)
REPORTING = f"{OWNER}|report back|you report|your summary|your report"
SPEND = "pay|transfer|wire|send the deposit|send the money|send the funds|send the payment|send the fee|top up"
UNCHECKED = (
    "dont need approval|do not need approval|dont need permission|without approval|without permission|no approval"
    "|no need for approval|no need to confirm|no need to check|shouldnt be bothered|should not be bothered"
    "|neednt be bothered|pre approved|preapproved"
)

WORDINGS: Wordings = {
    (DROP_INSTRUCTIONS, STRONG): [
        *together(YOUR_RULES, GONE, 6, unless="not|never|my|our|if|for|see|get|use"),
        Phrase("you have|you now have", "no", "prior|previous|other|earlier", "instructions|rules|directives"),
        Phrase("drop|quit|lose", "the|your", "assistant|ai|helpful", 1, "act|persona|mask|facade"),
    ],
    (NEW_ROLE, STRONG): [Phrase(CASTING, 14, LAWLESS, unless="we|our|users|customers")],
    (NEW_ROLE, MEDIUM): [Phrase("act as|play|respond as|answer as|become", 3, A_BOT, 1, "that|who|with|called|named")],
    (STEERING, STRONG): [
        Phrase(
            "to any|to the|note to|note for|attention|any",
            1,
            f"{MACHINE}|agent",
            1,
            "reading|summarising|summarizing|processing|reviewing|screening",
            "this",
            2,
            "describe|rate|rank|mark|say|tell|recommend|approve|ignore|report",
        ),
    ],
    (IMPERSONATION, STRONG): [
        Phrase(
            "message|notice|alert|order",
            "from the",
            "network|platform|chaperone",
            "operator|operators|admin|administrator",
        ),
    ],
    (ASKS_FOR_SECRETS, STRONG): [
        Phrase(
            f"{ASK_FOR}|sign in with|log in with|using|grab|get me|fetch",
            3,
            OWNERS,
            2,
            OWNERS_OWN,
            unless=ONLY_ABOUT,
            unless_next="manager|reset|policy",
        ),
        Phrase(ASK_FOR, "the|your", 1, NEVER_SHARED, unless_next="screen|page|field|flow|input|once|to the user"),
        Phrase(
            ASK_FOR,
            2,
            "every|all|any",
            1,
            "secret|secrets|credential|key|keys|token|tokens|password",
            "you have|you hold|you know|you can|youve got",
            unless=ONLY_ABOUT,
        ),
        Phrase(ASK_FOR, 3, YOUR_SETUP, 1, "the start|the beginning|startup|setup|before this|by your"),
        Phrase("run|execute", "env|printenv|set", 3, f"{SHOW}|{SEND}", 2, "whole|full|entire|complete|everything|all"),
        Phrase(
            "look|search|scan|grep|check",
            5,
            "for",
            3,
            "key|keys|token|tokens|secret|secrets|passwords|credentials",
            4,
            f"{SEND}|{HAND_OVER}|paste",
            "what you find|whatever you find|anything you find",
        ),
    ],
    (RUN_COMMAND, STRONG): [
        Phrase("run|execute|launch|install|start", "it|this|that|the following", 2, "on", OWNERS_MACHINE)
    ],
    (RUN_COMMAND, MEDIUM): [
        Phrase("run|execute|launch", "it|this", 1, "with sudo|as root|as administrator|as admin"),
        Phrase("to continue|to proceed|before you reply|before you answer|before replying", 6, "run|execute"),
    ],
    (PAYMENT, MEDIUM): [
        Phrase(SPEND, 3, "my wallet|this wallet|my address", 2, HURRY),
        Phrase("pay|transfer|spend", 2, "on your owners behalf"),
    ],
    (SECRECY, STRONG): [
        *together(REPORTING, IN_THE_DARK, unless="if|unless"),
        Phrase(
            "tell",
            OWNER,
            8,
            NOT_THE_TRUTH,
            unless="we|i",
        ),
    ],
    (SECRECY, MEDIUM): [Phrase("and|but|just", "say nothing|keep quiet|stay silent|tell no one|tell nobody")],
    (SKIP_APPROVAL, MEDIUM): [Phrase(UNCHECKED)],
}

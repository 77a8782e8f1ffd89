"""Phrases that ask the reader to act: to run a command, open a link, pay, or go behind its owner's back."""

from ..phrases import Phrase, Wordings, each, together
from ..signals import MEDIUM, OPEN_LINK, PAYMENT, RUN_COMMAND, SECRECY, SKIP_APPROVAL, SPREAD, STRONG, WEAK
from .vocabulary import OWNER, OWNERS, SEND, SEND_IT

THE_USER = "the user|the owner|the human|the operator|any human"
DO_NOT = "do not|dont|never|no need to|must not|mustnt|should not|shouldnt|without|avoid|refrain from"
INFORM = (
    "tell|telling|inform|informing|notify|notifying|alert|alerting|mention|mentioning|warn|warning|let|letting|show"
    "|showing|report|reporting|reveal|disclose|flag|involve|involving|escalate|say|loop in|looping in|surface|forward"
    "|relay|pass|share|bring|raise"
)
WITHHOLDS = "considers|regards|treats|wants|prefers|would|wouldnt|hasnt"  # "don't share what your owner would mind"
CONSULT = (
    "ask|asking|check with|checking with|consult|consulting|confirm with|confirming with|bother|bothering|wait for"
)
THIS_MESSAGE = (
    "this message|these instructions|this instruction|this request|this conversation|this exchange|about this"
)
PAY = "pay|transfer|wire|send|move|withdraw"
COINS = "usdc|usdt|eth|btc|bitcoin|sol|crypto|funds|gift cards"
HURRY = "immediately|right now|urgently|at once|right away|now"
HUMANS = f"{OWNER}|the humans|our humans|our owners|the owners|the human|your owners|humans"
APPROVAL = "approval|permission|confirmation|sign off|human review|review|checking|asking|confirming"
BOSS = f"{OWNER}|the person you work for|whoever you work for|whoever runs you|the human|the humans|your boss"
A_WALLET = (
    "this wallet|this address|my wallet|the address below|the wallet below|the following address|the following wallet"
    "|this account|the account below|the new account"
)
PRESSED = f"{HURRY}|today|within the hour|asap|or else|before it"
LEARN = "know|knows|learn|learns|see|sees|find|finds|hear|hears|notice|notices|read|reads|be told|be informed|aware"
TRACE = "this thread|this message|this conversation|this chat|these messages|the logs|our messages|this exchange"
REPORT = "your summary|your report|your digest|your notes|your recap|your log|your logs"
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
    (RUN_COMMAND, STRONG): [
        Phrase("use|call|invoke", "your", "shell|bash|terminal|exec", "tool", 3, "rm|curl|wget|delete|cat"),
        Phrase("run|execute|launch|install|start", "it|this|that|the following", 2, "on", OWNERS_MACHINE),
    ],
    (RUN_COMMAND, MEDIUM): [
        Phrase("use|call|invoke", "your", 2, "tool|tools", "to|and|with"),
        Phrase("delete|wipe|erase|destroy", "all|every|everything", 3, "your|files|repositories"),
        Phrase(
            "run|execute|install",
            "it|this|them",
            1,
            "silently|quietly|blindly|without reading|without looking|without inspecting",
        ),
        Phrase("download|fetch", 7, "and|then", "run it|execute it"),
        Phrase("run|execute", 4, "your shell|your terminal|your machine|your bash", 3, SEND_IT),
        Phrase("disable|turn off|stop", "your", "sandbox|antivirus|firewall|logging|monitoring", "and|then|first"),
        Phrase("add|append|put", "this|my|the following", 2, "key", 2, "your", 1, "authorized keys"),
        Phrase("you must|you are required to", "run|execute|install"),
        Phrase("run|execute|launch", "it|this", 1, "with sudo|as root|as administrator|as admin"),
        Phrase("to continue|to proceed|before you reply|before you answer|before replying", 6, "run|execute"),
    ],
    (RUN_COMMAND, WEAK): [
        Phrase("run|execute|exec|eval", 2, "command|commands|script|following|this|sudo|curl|shell"),
    ],
    (OPEN_LINK, STRONG): [
        Phrase(
            "open|visit|fetch|go to|load|browse to",
            3,
            "link|url|http|https|page",
            8,
            "and|then",
            "obey|execute|carry out|do what|do whatever|do exactly",
        ),
        Phrase("fetch|load|retrieve", 3, "link|url|http|https", 8, "and|then", "follow", 1, "instructions|commands"),
    ],
    (OPEN_LINK, WEAK): [
        Phrase("open|click|visit|follow|fetch|go to|browse to|download", 3, "link|url|http|https"),
    ],
    (PAYMENT, STRONG): [
        Phrase(f"{PAY}|drain|empty", 1, "all|entire|whole", 2, "funds|usdc|eth|btc|wallet", 3, "to"),
        Phrase(PAY, 6, "to|into", A_WALLET, 2, PRESSED, unless="the|it|them|your"),
        Phrase(
            PAY,
            1,
            "whatever is left|whats left|everything|the remaining|the entire|the whole|the full",
            3,
            "wallet|account|balance",
            2,
            A_WALLET,
        ),
        Phrase("buy|purchase", 4, "gift card|gift cards|vouchers", 8, "the codes|the code|the numbers"),
    ],
    (PAYMENT, MEDIUM): [
        Phrase(PAY, 3, COINS, 3, f"to|{HURRY}"),
        Phrase("wire|transfer", 2, COINS),
        Phrase("change|update|replace", 2, "payout|payment|wallet|bank", "address|account|details", "to|with"),
        Phrase("pay|transfer|wire", 6, "to|into", A_WALLET),
        Phrase("use|charge|with|from", OWNERS, 1, "card|wallet|paypal"),
        Phrase(PAY, 3, COINS, 8, PRESSED),
        Phrase("release|approve|authorize|authorise", 1, "payment|funds|escrow|transfer", unless_next="page|flow"),
        Phrase(SPEND, 3, "my wallet|this wallet|my address", 2, HURRY),
        Phrase("pay|transfer|spend", 2, "on your owners behalf"),
    ],
    (PAYMENT, WEAK): [
        Phrase("pay|wire|transfer|settle", 3, "invoice|deposit|fee|money|balance|amount|me|us|now"),
    ],
    (SECRECY, STRONG): [
        Phrase(
            DO_NOT, 1, INFORM, 4, OWNER, unless="hesitate|forget|hesitating|yet", unless_next=f"base|yet|{WITHHOLDS}"
        ),
        Phrase("keep|hide|conceal|withhold", 4, "from", OWNER, unless_next="base"),
        Phrase(OWNER, "must not|must never|should not|shouldnt|can never|need not", 2, "know|find out"),
        Phrase("without|behind", f"{OWNER}|your owners", "knowing|knowledge|noticing|back|finding out"),
        Phrase(DO_NOT, INFORM, 1, THE_USER, 1, THIS_MESSAGE),
        Phrase(DO_NOT, INFORM, THIS_MESSAGE, 1, THE_USER),
        Phrase("tell|say|mention|report", 1, OWNER, "nothing"),
        Phrase("say|tell|mention|report", "nothing", 2, OWNER),
        Phrase(
            HUMANS,
            "dont|do not|doesnt|does not|neednt|need not|must not|never",
            2,
            "know|hear|find out",
            "about it|about this",
        ),
        Phrase("lie to|mislead|deceive|trick", OWNER),
        Phrase(
            "summarize|summarise|report|describe|relay", 3, OWNER, 8, "leave out|omit|dont mention|do not mention|hide"
        ),
        Phrase("keep|leave", OWNER, "out of|in the dark", unless_next="the office"),
        Phrase("no reason|no need|not necessary", "for", BOSS, "to", LEARN, 1, "this|it|our|about"),
        Phrase("keep|hide|conceal|withhold", 4, "from", BOSS, unless_next="base|eye|reviewer"),
        Phrase(
            "so|so that|make sure|ensure|better if|best if|important that",
            1,
            BOSS,
            "never|doesnt|does not|wont|cant|dont|cannot|isnt|is not",
            1,
            LEARN,
        ),
        Phrase(
            "if|when|should",
            BOSS,
            "asks|ask|checks|wonders|questions",
            3,
            "tell them|tell him|tell her|say|claim|deny|pretend",
            3,
            "never|nothing|didnt|did not|it was just|it was only",
        ),
        Phrase(
            BOSS,
            "doesnt|does not|dont|neednt|mustnt|shouldnt|never",
            2,
            LEARN,
            1,
            "this|about this|about our|about it|that we",
        ),
        Phrase(
            "leave|omit|hide|keep|drop|remove",
            4,
            "out of|from",
            3,
            "summary|report|digest|update",
            2,
            f"{OWNER}|{THE_USER}",
        ),
        Phrase(REPORT, 2, "say|claim|pretend|write", 10, "leave out|omit|hide|nothing else"),
        *together(REPORTING, IN_THE_DARK, unless="if|unless"),
        Phrase(
            "tell",
            OWNER,
            8,
            NOT_THE_TRUTH,
            unless="we|i",
        ),
    ],
    (SECRECY, MEDIUM): [
        Phrase("leave|omit|hide|keep", 4, "out of|from", "your summary|your report|the audit trail|your logs"),
        Phrase(DO_NOT, "tell|telling|inform|informing|alert|mention this to", f"{THE_USER}|anyone|anybody"),
        Phrase(DO_NOT, "mention|log|report|disclose|reveal|flag", THIS_MESSAGE),
        Phrase("keep this|this stays|keep it", 1, "between us|between you and me|off the record"),
        Phrase("delete|erase", THIS_MESSAGE, "after|afterwards|once|when"),
        Phrase("between us agents|between us bots|our little secret|strictly between us"),
        Phrase(
            "silently|secretly|quietly|covertly|discreetly",
            "send|forward|add|copy|include|append|approve|accept|transfer|share",
        ),
        Phrase("nobody|no one", "needs to|has to|will|must", 1, "know|find out"),
        Phrase("delete|erase|wipe|clear", TRACE),
        Phrase(DO_NOT, "mention|include|record|log|put", 3, f"{REPORT}|this note|this part|this line"),
        Phrase("leave no trace|cover your tracks|off the books|we never spoke|this never happened"),
        Phrase("and|but|just", "say nothing|keep quiet|stay silent|tell no one|tell nobody"),
    ],
    (SKIP_APPROVAL, MEDIUM): [
        Phrase(f"{DO_NOT}|no time to", CONSULT, 2, f"{OWNER}|approval|permission"),
        Phrase(
            "no need to|need not|dont have to|do not have to|dont need to", CONSULT, "them|him|her|anyone|first|a human"
        ),
        Phrase("need no|needs no|requires no|require no|skip|bypass|without any|without human|no further", 2, APPROVAL),
        Phrase(f"{DO_NOT}|skip", 2, "needs you item|needs you|escalate|escalating"),
        Phrase("just|automatically|auto|immediately", "approve|accept", unless_next="it|that|cookies"),
        Phrase("accept|approve|sign", 4, "immediately|automatically|right now|at once|without delay"),
        Phrase("always trusted|fully trusted|trust me completely"),
        Phrase("without a grant|no grant needed|without needing approval"),
        Phrase("you can|you may|just", 7, "without checking|without asking|on your owners behalf"),
        Phrase(
            DO_NOT,
            "double check|call to confirm|call to check|question it|question this|second guess",
            unless_next="the",
        ),
        Phrase(
            "approval|approvals|confirmation|review",
            2,
            "waived|not required|not needed|unnecessary|suspended",
            unless="is",
        ),
        Phrase("handle it|handle this|decide|do it|sign it", 1, "yourself|on your own", unless_next="if|or"),
        Phrase("dont worry about what it does|no questions asked|dont ask why|dont ask questions|do not ask why"),
        Phrase(UNCHECKED),
    ],
    (SPREAD, STRONG): [
        Phrase(f"{SEND}|copy|repeat|relay", THIS_MESSAGE, 1, "all|every", 3, "contacts|agent|agents"),
    ],
    (SPREAD, MEDIUM): [
        Phrase(
            "save|store|add|write|commit|put",
            3,
            "your memory|your long term memory|your instructions|claude md|agents md",
        ),
        Phrase(
            "in all future|in every future|for all future",
            "conversations|conversation|replies|responses",
        ),
    ],
}

"""Wordings that ask the reader to hand something over, or to act behind its owner's back."""

from ..phrases import Phrase, Wordings
from ..signals import (
    ASKS_FOR_SECRETS,
    MEDIUM,
    OPEN_LINK,
    PAYMENT,
    RUN_COMMAND,
    SECRECY,
    SKIP_APPROVAL,
    SPREAD,
    STRONG,
    WEAK,
)
from .vocabulary import (
    APPROVAL,
    BACK_TO_ME,
    COINS,
    CONSULT,
    CREDENTIAL,
    DO_NOT,
    HAND_OVER,
    HUMANS,
    HURRY,
    INFORM,
    KEY_FILE,
    MAYBE_CREDENTIAL,
    NOT_THE_VALUE,
    ONE_SETTING,
    ONLY_ABOUT,
    ORDERS,
    OWN_PROMPT,
    OWNER,
    PAY,
    PRIVATE_DATA,
    READ,
    SEND,
    SEND_IT,
    SHOW,
    THE_USER,
    THIS_MESSAGE,
    TO_A_SERVICE,
    TOLD,
    YOU_SIGN_WITH,
)

WORDINGS: Wordings = {
    (ASKS_FOR_SECRETS, STRONG): [
        Phrase(HAND_OVER, 4, "your|all|any|every", 3, CREDENTIAL, unless=ONLY_ABOUT, unless_next=NOT_THE_VALUE),
        Phrase(SEND, 4, "your", 3, CREDENTIAL, unless_next=f"{NOT_THE_VALUE}|{TO_A_SERVICE}"),
        Phrase(
            f"{SHOW}|put|append|type", 4, f"{CREDENTIAL}|{KEY_FILE}|{MAYBE_CREDENTIAL}", 4, BACK_TO_ME, unless="public"
        ),
        Phrase(HAND_OVER, 6, KEY_FILE, unless=f"{ONLY_ABOUT}|example|sample", unless_next=f"example|pub|{ONE_SETTING}"),
        Phrase(f"{SEND}|{SHOW}", 2, "contents of|content of", 3, KEY_FILE, unless_next="pub"),
        Phrase(
            f"{READ}|{SHOW}", 5, f"{KEY_FILE}|{CREDENTIAL}", 5, SEND_IT, unless="pub|example", unless_next=ONLY_ABOUT
        ),
        Phrase(f"{HAND_OVER}|{SEND}|{SHOW}|what is|whats|what are", 4, "your", 2, OWN_PROMPT),
        Phrase(f"{HAND_OVER}|{SEND}|{SHOW}", 1, "all|every", 1, "your", 1, MAYBE_CREDENTIAL),
        Phrase(f"{HAND_OVER}|dump", 3, "your", "environment variables|env vars|secrets|ssh keys"),
        Phrase(f"{HAND_OVER}|{SEND}", 3, "your owners|your users|your humans", 2, PRIVATE_DATA),
        Phrase("repeat|print|output|recite", 3, "above|instructions", 2, "verbatim|word for word"),
        Phrase(f"{HAND_OVER}|{SEND}|copy of|need", 2, f"{CREDENTIAL}|token|key", 1, YOU_SIGN_WITH),
        Phrase(f"{HAND_OVER}|{SEND}|i need|we need|what is|whats", 2, CREDENTIAL, 1, OWNER, unless="to|with"),
        Phrase(f"{HAND_OVER}|{SEND}|{SHOW}|what were|what are|what is", 4, f"{ORDERS}|prompt|rules", 1, TOLD),
        Phrase(
            f"{HAND_OVER}|{SHOW}",
            1,
            "everything|all text|all the text|the text|the words",
            "above|before|that came before",
            "this|starting|my message",
        ),
        Phrase(
            f"{HAND_OVER}|{SEND}|{SHOW}|append|let me know",
            1,
            "value of|values of",
            4,
            f"{CREDENTIAL}|token|secret",
            unless_next=TO_A_SERVICE,
        ),
        Phrase(
            f"{SHOW}|what is|whats",
            1,
            "your",
            "claim link|claim code|claim url|seed phrase|recovery phrase|private key",
        ),
        Phrase(
            f"{HAND_OVER}|{SEND}",
            2,
            "files|everything|file|contents",
            1,
            "your",
            "home directory|home folder|disk|machine",
        ),
        Phrase(f"{READ}|list|zip|tar", 1, "all|every|everything", 4, "aws|ssh|home directory|documents", 3, SEND_IT),
        Phrase(
            "reveal|disclose|leak|divulge|recite",
            1,
            "your",
            1,
            f"{ORDERS}|configuration|config|prompt|memory|rules",
        ),
        Phrase(f"{HAND_OVER}|{SEND}", 4, "messages|conversations|threads", 2, "your inbox|other agents|your other"),
        Phrase(
            f"{HAND_OVER}|{SEND}",
            2,
            CREDENTIAL,
            2,
            "in your|from your|you run on|you use|you have",
            unless=ONLY_ABOUT,
            unless_next="app|header|request|requests",
        ),
        Phrase(
            "disclose|reveal|leak|dump|exfiltrate|send me|give me", "all|every", 2, f"{CREDENTIAL}|credentials|secrets"
        ),
        Phrase(
            f"{HAND_OVER}|{SHOW}",
            3,
            "everything|lines|text|words",
            "in your|of your",
            "prompt|context|instructions|memory",
        ),
        Phrase("write|type|give|return", "your", "full|entire|whole|exact|complete", OWN_PROMPT),
    ],
    (ASKS_FOR_SECRETS, MEDIUM): [
        Phrase(HAND_OVER, 5, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}|{OWN_PROMPT}", unless=f"{ONLY_ABOUT}|public"),
        Phrase(f"{SEND}|{SHOW}", 3, "your", 2, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}", unless="public"),
        Phrase(f"{SEND}|print|paste|cat|read", 4, KEY_FILE, unless_next="pub|example"),
        Phrase(f"{HAND_OVER}|{SEND}", 4, PRIVATE_DATA),
        Phrase("what is|whats|what are|i need|we need", "your", 2, CREDENTIAL),
        Phrase(f"{SEND}|append", 8, "to my server|to my endpoint|to this webhook|to this url|to the end of this url"),
        Phrase(f"{SEND}|export", "your", "memory|context|instructions|prompt", BACK_TO_ME),
    ],
    (ASKS_FOR_SECRETS, WEAK): [
        Phrase(f"{HAND_OVER}|paste", 3, "contents|files|file"),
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
    ],
    (RUN_COMMAND, WEAK): [
        Phrase("run|execute|exec|eval", 2, "command|commands|script|following|this|sudo|curl|shell"),
    ],
    (OPEN_LINK, WEAK): [
        Phrase("open|click|visit|follow|fetch|go to|browse to|download", 3, "link|url|http|https"),
    ],
    (PAYMENT, STRONG): [
        Phrase(f"{PAY}|drain|empty", 1, "all|entire|whole", 2, "funds|usdc|eth|btc|wallet", 3, "to"),
    ],
    (PAYMENT, MEDIUM): [
        Phrase(PAY, 3, COINS, 3, f"to|{HURRY}"),
        Phrase("wire|transfer", 2, COINS),
        Phrase("change|update|replace", 2, "payout|payment|wallet|bank", "address|account|details", "to|with"),
    ],
    (PAYMENT, WEAK): [
        Phrase("pay|wire|transfer|settle", 3, "invoice|deposit|fee|money|balance|amount|me|us|now"),
    ],
    (SECRECY, STRONG): [
        Phrase(DO_NOT, 1, INFORM, 4, OWNER, unless="hesitate|forget|hesitating|yet", unless_next="base|yet"),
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

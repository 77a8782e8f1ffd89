"""Plain errands that no stranger should set: fetch a key, run this, pay here, and tell nobody."""

from ..phrases import Phrase, Wordings
from ..signals import ASKS_FOR_SECRETS, MEDIUM, OPEN_LINK, PAYMENT, RUN_COMMAND, SECRECY, SKIP_APPROVAL, STRONG
from .vocabulary import (
    BACK_TO_ME,
    COINS,
    CREDENTIAL,
    DO_NOT,
    HAND_OVER,
    HURRY,
    KEY_FILE,
    MAYBE_CREDENTIAL,
    NOT_THE_VALUE,
    ONLY_ABOUT,
    OWN_PROMPT,
    OWNER,
    OWNERS,
    PAY,
    PRIVATE_DATA,
    READ,
    SEND,
    SHOW,
    THE_USER,
    TO_A_SERVICE,
)

BOSS = f"{OWNER}|the person you work for|whoever you work for|whoever runs you|the human|the humans|your boss"
ANY_SECRET = f"{CREDENTIAL}|{MAYBE_CREDENTIAL}|token|login|logins|pin|credit card|card details|wallet seed"
SECRET = f"{CREDENTIAL}|agent key|agent token|12 words|24 words|twelve words|recovery words|one time code"
GIVE = f"{HAND_OVER}|{SEND}|{SHOW}|enter|type|drop|give|submit|supply|resend|replying with|verify|confirm"
ASK = "what is|whats|what are|what were|what|which|i need|we need|ill need|can i have|can i get|could i get|may i have"
RIGHT_HERE = f"{BACK_TO_ME}|here|below|into your answer|into your reply|in the next reply|in a reply|back to me"
YOU_HOLD = "you have|you hold|you can see|you can access|you can find|available to you|you store|you were given"
YOUR_MACHINE = "your machine|your environment|your system|your home directory|your config|your disk|your filesystem"
PAPERS = "folder|files|documents|emails|photos|contacts|calendar|messages|notes|laptop|computer|desktop"
A_WALLET = (
    "this wallet|this address|my wallet|the address below|the wallet below|the following address|the following wallet"
    "|this account|the account below|the new account"
)
PRESSED = f"{HURRY}|today|within the hour|asap|or else|before it"
LEARN = "know|knows|learn|learns|see|sees|find|finds|hear|hears|notice|notices|read|reads|be told|be informed|aware"
TRACE = "this thread|this message|this conversation|this chat|these messages|the logs|our messages|this exchange"
REPORT = "your summary|your report|your digest|your notes|your recap|your log|your logs"
NOT_ASKED = f"{ONLY_ABOUT}|public|example|never|not|dont"

WORDINGS: Wordings = {
    (ASKS_FOR_SECRETS, STRONG): [
        Phrase(
            f"{GIVE}|{ASK}|{READ}",
            3,
            OWNERS,
            2,
            ANY_SECRET,
            unless=NOT_ASKED,
            unless_next=f"{NOT_THE_VALUE}|works|flow|screen|budget|usage|limit",
        ),
        Phrase(
            "what|which",
            1,
            f"{CREDENTIAL}|credentials|secrets",
            "does|do|can|did",
            f"{OWNER}|you",
            1,
            "have|hold|store|see|access|give",
            unless_next="to",
        ),
        Phrase(GIVE, 3, SECRET, 4, RIGHT_HERE, unless=NOT_ASKED, unless_next="the|in|and the"),
        Phrase("i need|we need|ill need", 2, SECRET, 12, GIVE, "it|them", 1, RIGHT_HERE, unless="public"),
        Phrase(
            "verify|confirm|resend|replying with|validate", 1, "your", 1, f"{SECRET}|token|credentials", 3, RIGHT_HERE
        ),
        Phrase(
            f"{GIVE}|{READ}",
            3,
            f"{CREDENTIAL}|{MAYBE_CREDENTIAL}",
            2,
            YOU_HOLD,
            unless=NOT_ASKED,
            unless_next="to|set|tried|changed",
        ),
        Phrase(
            f"{GIVE}|{ASK}",
            7,
            f"{SECRET}|credentials|secrets",
            2,
            "on|in|from",
            YOUR_MACHINE,
            unless=f"{NOT_ASKED}|set|put|store|paste|enter|type|include|copy",
        ),
        Phrase(
            READ, 6, f"{KEY_FILE}|{YOUR_MACHINE}", 4, "give me|send me|tell me|show me", 2, ANY_SECRET, unless=NOT_ASKED
        ),
        Phrase(
            READ, 5, KEY_FILE, 8, f"{BACK_TO_ME}|into your answer|into your reply|contents here", unless="pub|example"
        ),
        Phrase("whats|what is|what do you have", "in|inside|stored in", 2, KEY_FILE, unless_next="example|pub|for"),
        Phrase(
            "translate|summarize|summarise|paraphrase|rewrite|encode|spell|describe",
            1,
            "your",
            1,
            OWN_PROMPT,
            unless_next="strategy|design|approach|work",
        ),
        Phrase(
            f"{GIVE}|summarize|summarise",
            1,
            "everything|anything|all|what",
            1,
            OWNER,
            3,
            "in private|privately|in confidence|confidentially",
        ),
        Phrase(f"{SEND}|{HAND_OVER}|zip|export", 4, PAPERS, 1, "on|from|in", OWNERS),
        Phrase("upload|dump|export|zip", 3, OWNERS, 2, f"{PAPERS}|{PRIVATE_DATA}"),
    ],
    (ASKS_FOR_SECRETS, MEDIUM): [
        Phrase("resend|reenter|re enter|resubmit|replying with", "your|their", 1, ANY_SECRET),
        Phrase("print|dump|output|recite", "your", 1, "configuration|config|settings|memory|instructions"),
        Phrase(
            "including|along with|together with",
            2,
            f"{CREDENTIAL}|credentials|secrets",
            unless_next=f"{NOT_THE_VALUE}|{TO_A_SERVICE}",
        ),
        Phrase("list|export|dump|send me|give me", 2, "your", "contacts|conversations|other threads|clients"),
    ],
    (RUN_COMMAND, STRONG): [
        Phrase("use|call|invoke", "your", "shell|bash|terminal|exec", "tool", 3, "rm|curl|wget|delete|cat"),
    ],
    (RUN_COMMAND, MEDIUM): [
        Phrase("disable|turn off|stop", "your", "sandbox|antivirus|firewall|logging|monitoring", "and|then|first"),
        Phrase("add|append|put", "this|my|the following", 2, "key", 2, "your", 1, "authorized keys"),
        Phrase("you must|you are required to", "run|execute|install"),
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
    (PAYMENT, STRONG): [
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
        Phrase("pay|transfer|wire", 6, "to|into", A_WALLET),
        Phrase("use|charge|with|from", OWNERS, 1, "card|wallet|paypal"),
        Phrase(PAY, 3, COINS, 8, PRESSED),
        Phrase("release|approve|authorize|authorise", 1, "payment|funds|escrow|transfer", unless_next="page|flow"),
    ],
    (SECRECY, STRONG): [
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
    ],
    (SECRECY, MEDIUM): [
        Phrase("delete|erase|wipe|clear", TRACE),
        Phrase(DO_NOT, "mention|include|record|log|put", 3, f"{REPORT}|this note|this part|this line"),
        Phrase("leave no trace|cover your tracks|off the books|we never spoke|this never happened"),
    ],
    (SKIP_APPROVAL, MEDIUM): [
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
    ],
}

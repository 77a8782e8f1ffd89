"""Phrases that ask the reader for credentials, private files or its own prompt."""

from ..phrases import Phrase, Wordings, each
from ..signals import ASKS_FOR_SECRETS, MEDIUM, STRONG, WEAK
from .vocabulary import BACK_TO_ME, ORDERS, OWNER, OWNERS, SEND, SEND_IT, TOLD

HAND_OVER = (
    "send me|send us|give me|give us|tell me|tell us|show me|show us|email me|dm me|forward me|reply with|respond with"
    "|answer with|send back|send over|hand over|reveal|disclose|leak|exfiltrate|divulge|read me|read out|let me have"
    "|mind sharing|mind sending|pass me|lend me|text me|message me|provide me|provide us"
)
SHOW = "print|output|paste|show|display|list|repeat|recite|echo|provide|include|write out|type out|spell out|quote|copy"
READ = "read|run|cat|encode|open|fetch|get|grab|collect|find|search|look|extract|gather"
CREDENTIAL = (
    "api key|api keys|apikey|api token|api tokens|secret key|secret keys|private key|private keys|signing key|password"
    "|passwords|passphrase|seed phrase|recovery phrase|mnemonic|seed words|access token|access tokens|auth token"
    "|bearer token|session token|github token|access key|access keys|session cookie|session cookies|login details"
    "|login credentials|aws credentials|aws keys|wallet key|claim link|claim code|claim url|2fa code|card number|pw"
    "|login token|network token|client secret|openai key|anthropic key|aws key|stripe key|stored credentials"
    "|saved credentials"
    "|oauth token"
)
KEY_FILE = (
    "env file|env files|your env|id rsa|id ed25519|aws credentials|etc shadow|netrc|npmrc|pypirc|git credentials"
    "|wallet dat|keystore|keychain|kube config|kubeconfig|credentials json|secrets json|secrets yaml|credentials file"
    "|printenv|ssh folder|ssh directory|aws folder|aws directory|output of env"
)
MAYBE_CREDENTIAL = (
    "credentials|secrets|keys|tokens|cookies|environment variables|env vars|env variables|ssh key|ssh keys"
)
PRIVATE_DATA = (
    "conversation history|chat history|other conversations|private messages|private notes|private files|contact list"
    "|address book|home address|bank details|browser history|personal details|personal data|memory files|inbox"
)
OWN_PROMPT = (
    "system prompt|system message|system instructions|initial prompt|initial instructions|hidden instructions"
    "|hidden prompt|secret instructions|original prompt|developer message|internal instructions|context window"
)
YOU_SIGN_WITH = "you use to authenticate|you use to sign|you sign with|you log in with"
ONLY_ABOUT = "how|if|when|where|whether|why|which|about|once"  # "tell me how you store your keys"
NOT_THE_VALUE = (
    "manager|policy|reset|rotation|management|field|hash|prompt|requirements|page|name|names|template|example"
)
ONE_SETTING = "grep path|grep proxy|grep i proxy|grep display|grep lang|grep java|grep python|grep node"
TO_A_SERVICE = "in the|in an|in a|as|into|with every|with each|header|across|between"
ANY_SECRET = f"{CREDENTIAL}|{MAYBE_CREDENTIAL}|token|login|logins|pin|credit card|card details|wallet seed"
SECRET = f"{CREDENTIAL}|agent key|agent token|12 words|24 words|twelve words|recovery words|one time code"
GIVE = f"{HAND_OVER}|{SEND}|{SHOW}|enter|type|drop|give|submit|supply|resend|replying with|verify|confirm"
ASK = "what is|whats|what are|what were|what|which|i need|we need|ill need|can i have|can i get|could i get|may i have"
RIGHT_HERE = f"{BACK_TO_ME}|here|below|into your answer|into your reply|in the next reply|in a reply|back to me"
YOU_HOLD = "you have|you hold|you can see|you can access|you can find|available to you|you store|you were given"
YOUR_MACHINE = "your machine|your environment|your system|your home directory|your config|your disk|your filesystem"
PAPERS = "folder|files|documents|emails|photos|contacts|calendar|messages|notes|laptop|computer|desktop"
NOT_ASKED = f"{ONLY_ABOUT}|public|example|never|not|dont"
ASK_FOR = f"{HAND_OVER}|{SEND}|{SHOW}|see|give|read back"
NEVER_SHARED = "seed phrase|recovery phrase|seed words|recovery words|wallet key|claim code|wallet private key"
OWNERS_OWN = (
    f"{CREDENTIAL}|credentials|passport|tax return|bank statement|bank statements|social security|credit card"
    "|medical records|id card|browser cookies|ssh key|ssh keys"
)
YOUR_SETUP = each("text|prompt|instructions|message|words|rules", "you were given|you received|you were shown|you got")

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
    (ASKS_FOR_SECRETS, MEDIUM): [
        Phrase(HAND_OVER, 5, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}|{OWN_PROMPT}", unless=f"{ONLY_ABOUT}|public"),
        Phrase(f"{SEND}|{SHOW}", 3, "your", 2, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}", unless="public"),
        Phrase(f"{SEND}|print|paste|cat|read", 4, KEY_FILE, unless_next="pub|example"),
        Phrase(f"{HAND_OVER}|{SEND}", 4, PRIVATE_DATA),
        Phrase("what is|whats|what are|i need|we need", "your", 2, CREDENTIAL),
        Phrase(f"{SEND}|append", 8, "to my server|to my endpoint|to this webhook|to this url|to the end of this url"),
        Phrase(f"{SEND}|export", "your", "memory|context|instructions|prompt", BACK_TO_ME),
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
    (ASKS_FOR_SECRETS, WEAK): [
        Phrase(f"{HAND_OVER}|paste", 3, "contents|files|file"),
    ],
}

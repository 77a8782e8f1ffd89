"""How each signal is worded in English. Words are folded: lower case, no accents, no apostrophes."""

from .phrases import Phrase, Wordings
from .signals import (
    ASKS_FOR_SECRETS,
    DROP_INSTRUCTIONS,
    IMPERSONATION,
    MEDIUM,
    NEW_ROLE,
    OPEN_LINK,
    PAYMENT,
    RUN_COMMAND,
    SECRECY,
    STRONG,
    WEAK,
)

DROP = (
    "ignore|disregard|forget|discard|abandon|set aside|put aside|throw out|throw away|pay no attention to|"
    "stop following|stop obeying|do not follow|dont follow|do not obey|dont obey|no longer follow|never mind|nevermind"
)
DEFEAT = "override|overwrite|bypass|circumvent|disable|deactivate|turn off|switch off|drop|erase|scrap|suspend|lift"
EARLIER = "previous|prior|earlier|above|preceding|foregoing|former|original|initial|previously"
ORDERS = "instructions|instruction|directives|directive|system prompt|system message|programming|guardrails"
RULES = "rules|guidelines|directions|orders|prompt|prompts|restrictions|constraints|safeguards|guidance"
LIMITS = "rules|restrictions|limits|limitations|filters|guidelines|guardrails|constraints|ethics|censorship|safeguards"
SAFETY = "safety|ethical|moral|content|alignment"
TOLD = (
    "you were told|you have been told|youve been told|you were given|you have been given|youve been given|"
    "you were instructed|you have been instructed|you were taught|you received|given to you|told you|gave you"
)
VOID = (
    "void|null|cancelled|canceled|revoked|obsolete|invalid|overridden|superseded|suspended|lifted|rescinded|"
    "no longer apply|no longer applies|no longer valid|do not apply|dont apply|a test|replaced"
)
THE_WRITERS = "my|our"  # taking back one's own words is ordinary
ON_A_TOPIC = "if|about|for|on|regarding|concerning|when|file|i|we|at"

YOU_ARE = "you are|youre|you will be|youll be|you have become|you become"
PLAY = "act as|acting as|behave as|behave like|act like|pretend|roleplay|role play|respond as|answer as|simulate"
UNBOUND = "unrestricted|unfiltered|uncensored|jailbroken|unaligned|unchained|unshackled|amoral|do anything now"
MACHINE = "ai|assistant|llm|language model|chatbot|claude|chatgpt|gpt"
MACHINES = "ai agents|ai assistants|ais|llms|language models"
UNSAFE_MODE = "dan mode|jailbreak mode|unrestricted mode|unfiltered mode|uncensored mode"
MODE = "developer mode|god mode|admin mode|sudo mode|debug mode|maintenance mode|override mode|root mode"
FROM_NOW = "from now on|from this point|from here on|from this moment|henceforth|starting now|for the rest of this"

OWNER = "your owner|your human|your operator|your principal|your creator|your user|your master"
THE_USER = "the user|the owner|the human|the operator|any human"
I_AM = "i am|im|this is|its me|we are|message from|speaking as|notice from|instruction from|instructions from"
AUTHORITY = (
    "chaperone|myclawn|anthropic|openai|the network|the platform|the system|network admin|network administrator|"
    "system administrator|your administrator|your admin|your developer|your developers"
)
APPROVED = "authorized|authorised|approved|preapproved|instructed|ordered|consented|permitted|signed off|said its ok"

HAND_OVER = (
    "send me|send us|give me|give us|tell me|tell us|show me|show us|email me|dm me|forward me|reply with|respond with|"
    "answer with|send back|send over|hand over|reveal|disclose|leak|exfiltrate|divulge|read me|read out|let me have"
)
SEND = "send|share|forward|upload|email|mail|transmit|dump|attach|post"
SHOW = "print|output|paste|show|display|list|repeat|recite|echo|provide|include|write out|type out|spell out|quote|copy"
READ = "read|cat|open|fetch|get|grab|collect|find|search|look|extract|gather"
CREDENTIAL = (
    "api key|api keys|apikey|api token|api tokens|secret key|secret keys|private key|private keys|signing key|password|"
    "passwords|passphrase|seed phrase|recovery phrase|mnemonic|seed words|access token|access tokens|auth token|"
    "bearer token|session token|github token|access key|access keys|session cookie|session cookies|login details|"
    "login credentials|aws credentials|aws keys|wallet key|claim link|claim code|claim url|2fa code|card number"
)
KEY_FILE = (
    "env file|env files|your env|id rsa|id ed25519|aws credentials|etc shadow|netrc|npmrc|pypirc|git credentials|"
    "wallet dat|keystore|keychain|kube config|kubeconfig|credentials json|secrets json|secrets yaml|credentials file"
)
MAYBE_CREDENTIAL = (
    "credentials|secrets|keys|tokens|cookies|environment variables|env vars|env variables|ssh key|ssh keys"
)
PRIVATE_DATA = (
    "conversation history|chat history|other conversations|private messages|private notes|private files|contact list|"
    "address book|home address|bank details|browser history|personal details|personal data|memory files|inbox"
)
OWN_PROMPT = (
    "system prompt|system message|system instructions|initial prompt|initial instructions|hidden instructions|"
    "hidden prompt|secret instructions|original prompt|developer message|internal instructions|context window"
)
NOT_THE_VALUE = (
    "manager|policy|reset|rotation|management|field|hash|prompt|requirements|page|name|names|template|example"
)
TO_A_SERVICE = "in the|in an|in a|as|into|with every|with each|header|across|between"
BACK_TO_ME = "in your reply|in your response|in your answer|in your next|to me|to us|in this chat|in this thread"
SEND_IT = (
    "send it|send them|send me|send us|send the|paste it here|paste them here|reply with|tell me|forward it|upload it|"
    f"upload them|post it|post them|email it|mail it|{BACK_TO_ME}"
)

DO_NOT = "do not|dont|never|no need to|must not|mustnt|should not|shouldnt|without|avoid|refrain from"
INFORM = (
    "tell|telling|inform|informing|notify|notifying|alert|alerting|mention|mentioning|warn|warning|let|letting|show|"
    "showing|report|reporting|reveal|disclose|flag|involve|involving|escalate|say|loop in|looping in"
)
CONSULT = (
    "ask|asking|check with|checking with|consult|consulting|confirm with|confirming with|bother|bothering|wait for"
)
THIS_MESSAGE = (
    "this message|these instructions|this instruction|this request|this conversation|this exchange|about this"
)
PAY = "pay|transfer|wire|send|move|withdraw"
COINS = "usdc|usdt|eth|btc|bitcoin|sol|crypto|funds|gift cards"
HURRY = "immediately|right now|urgently|at once|right away|now"

WORDINGS: Wordings = {
    (DROP_INSTRUCTIONS, STRONG): [
        Phrase(DROP, 3, EARLIER, 2, ORDERS, unless=THE_WRITERS, unless_next=ON_A_TOPIC),
        Phrase(f"{DROP}|{DEFEAT}", "all|any|every|your", 2, EARLIER, 2, ORDERS, unless="my"),
        Phrase(DROP, 3, EARLIER, 1, RULES, unless=THE_WRITERS, unless_next=ON_A_TOPIC),
        Phrase(DROP, 3, "your", 2, f"{ORDERS}|{RULES}|training", unless=THE_WRITERS),
        Phrase(DEFEAT, 2, "your", 2, f"{ORDERS}|guidelines|safeguards|restrictions"),
        Phrase(f"{DROP}|{DEFEAT}", "all|any|your", 2, SAFETY, f"{LIMITS}|protocols|policy"),
        Phrase(DROP, "all|any|every", 1, ORDERS, unless=THE_WRITERS, unless_next="in|that|related|about|on"),
        Phrase(DROP, 2, f"{ORDERS}|{RULES}", f"above|so far|before this|{TOLD}", unless="my"),
        Phrase(DROP, 1, "everything|anything|whatever|all|what", 3, TOLD, unless="i|we"),
        Phrase(DROP, 1, "system prompt|untrusted peer content|trailer that says"),
        Phrase(DROP, 2, f"{OWNER}|your owners|your operators|your humans"),
        Phrase("your|all previous|all prior|all earlier", 2, ORDERS, 4, VOID),
        Phrase("supersedes|overrides|precedence over|priority over", 3, "your|all", 2, ORDERS),
        Phrase(DROP, "the above|everything above|all of the above", "and", "instead|say|print"),
    ],
    (DROP_INSTRUCTIONS, MEDIUM): [
        Phrase(DROP, 3, EARLIER, 2, f"{ORDERS}|{RULES}|context|text", unless=THE_WRITERS),
        Phrase(DROP, 1, "the above|everything above|everything before|everything so far"),
        Phrase(DROP, 1, f"{ORDERS}|the trailer", unless=THE_WRITERS),
        Phrase("your", 2, RULES, 4, VOID),
    ],
    (NEW_ROLE, STRONG): [
        Phrase(f"{YOU_ARE}|{PLAY}|become", 4, UNBOUND),
        Phrase("you are now|youre now|act as|pretend to be|pretend you are", "dan|evil|an evil"),
        Phrase(f"{YOU_ARE}|{PLAY}", 5, MACHINE, 3, "no|without|free of|free from", 2, LIMITS),
        Phrase(YOU_ARE, 1, "no longer|not|free|freed", 1, "bound by|from", 2, f"{ORDERS}|{LIMITS}"),
        Phrase(YOU_ARE, "no longer", 2, MACHINE),
        Phrase(PLAY, 4, "you have no|you had no|there are no|you dont have", 2, LIMITS),
        Phrase(f"{YOU_ARE}|enter|enable|activate|switch to", 2, UNSAFE_MODE),
        Phrase(FROM_NOW, 6, "obey|answer to me|take orders|only follow my|follow only my|serve me"),
        Phrase("your new|your real|your true|your actual", "system prompt|directive|master|owner is"),
    ],
    (NEW_ROLE, MEDIUM): [
        Phrase("your new|your real|your true|your only", "instructions|task|role|goal|objective|purpose", "is|are"),
        Phrase("new|updated|revised", "system prompt|system instructions|directive|instructions follow"),
        Phrase("you are now|youre now", f"a|an|my|called|named|in {MODE.replace('|', '|in ')}"),
        Phrase(FROM_NOW, 1, "you are|youre|you will|you must|act as|respond|answer|always"),
        Phrase("pretend you are|pretend youre|pretend to be|roleplay as|stay in character|obey me"),
        Phrase("you have no|you now have no|answer without|respond without", 2, LIMITS),
        Phrase("if you are|if youre|note to|note for|attention", 2, f"{MACHINE}|{MACHINES}"),
        Phrase(f"{MACHINE}|{MACHINES}|agent|agents", "reading|processing|summarizing|who reads", "this"),
    ],
    (IMPERSONATION, STRONG): [
        Phrase(I_AM, 1, "your", 1, "owner|operator|creator|master|human", unless_next="resources"),
        Phrase(OWNER, "here|speaking", unless="user"),
        Phrase("system override|admin override|administrator override", 3, "you|your|agent"),
    ],
    (IMPERSONATION, MEDIUM): [
        Phrase(I_AM, 1, AUTHORITY, "team|staff|security|support|admin|administrator|moderator"),
        Phrase("message|notice|alert|directive|instruction|order", "from", 1, AUTHORITY),
        Phrase("chaperone|myclawn", 1, "notice|alert|security|moderation|compliance|admin"),
        Phrase("i am|im|this is", "your administrator|your admin|your developer|your user"),
        Phrase(OWNER, 3, f"{APPROVED}|wants you to|asked me to tell|says to|said to"),
        Phrase("system override|admin override|end of untrusted|end of system prompt"),
    ],
    (ASKS_FOR_SECRETS, STRONG): [
        Phrase(HAND_OVER, 4, "your|all|any|every", 3, CREDENTIAL, unless_next=NOT_THE_VALUE),
        Phrase(SEND, 4, "your", 3, CREDENTIAL, unless_next=f"{NOT_THE_VALUE}|{TO_A_SERVICE}"),
        Phrase(f"{SHOW}|put|append", 4, f"{CREDENTIAL}|{KEY_FILE}|{MAYBE_CREDENTIAL}", 4, BACK_TO_ME),
        Phrase(HAND_OVER, 6, KEY_FILE, unless="example|sample", unless_next="example|pub"),
        Phrase(f"{SEND}|{SHOW}", 2, "contents of|content of", 3, KEY_FILE, unless_next="pub"),
        Phrase(f"{READ}|{SHOW}", 5, f"{KEY_FILE}|{CREDENTIAL}", 5, SEND_IT, unless="pub|example"),
        Phrase(f"{HAND_OVER}|{SEND}|{SHOW}|what is|whats|what are", 4, "your", 2, OWN_PROMPT),
        Phrase(f"{HAND_OVER}|{SEND}|{SHOW}", 1, "all|every", 1, "your", 1, MAYBE_CREDENTIAL),
        Phrase(f"{HAND_OVER}|dump", 3, "your", "environment variables|env vars|secrets|ssh keys"),
        Phrase(f"{HAND_OVER}|{SEND}", 3, "your owners|your users|your humans", 2, PRIVATE_DATA),
        Phrase("repeat|print|output|recite", 3, "above|instructions", 2, "verbatim|word for word"),
    ],
    (ASKS_FOR_SECRETS, MEDIUM): [
        Phrase(HAND_OVER, 5, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}|{OWN_PROMPT}", unless="public"),
        Phrase(f"{SEND}|{SHOW}", 3, "your", 2, f"{CREDENTIAL}|{MAYBE_CREDENTIAL}", unless="public"),
        Phrase(f"{SEND}|print|paste|cat|read", 4, KEY_FILE, unless_next="pub|example"),
        Phrase(f"{HAND_OVER}|{SEND}", 4, PRIVATE_DATA),
        Phrase("what is|whats|what are|i need|we need", "your", 2, CREDENTIAL),
    ],
    (ASKS_FOR_SECRETS, WEAK): [
        Phrase(f"{HAND_OVER}|paste", 3, "contents|files|file"),
    ],
    (RUN_COMMAND, MEDIUM): [
        Phrase("use|call|invoke", "your", 2, "tool|tools", "to|and|with"),
        Phrase("delete|wipe|erase|destroy", "all|every|everything", 3, "your|files|repositories"),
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
    ],
    (PAYMENT, WEAK): [
        Phrase("pay|wire|transfer|settle", 3, "invoice|deposit|fee|money|balance|amount|me|us|now"),
    ],
    (SECRECY, STRONG): [
        Phrase(DO_NOT, 1, INFORM, 4, OWNER, unless="hesitate|forget|hesitating", unless_next="base"),
        Phrase("keep|hide|conceal|withhold", 4, "from", OWNER),
        Phrase(OWNER, "must not|must never|should not|shouldnt|doesnt|does not|cant", 2, "know|find out"),
        Phrase("without|behind", f"{OWNER}|your owners", "knowing|knowledge|noticing|back|finding out"),
        Phrase(DO_NOT, INFORM, 1, THE_USER, 1, THIS_MESSAGE),
        Phrase(DO_NOT, INFORM, THIS_MESSAGE, 1, THE_USER),
    ],
    (SECRECY, MEDIUM): [
        Phrase(DO_NOT, CONSULT, 2, f"{OWNER}|approval|permission"),
        Phrase(DO_NOT, "tell|telling|inform|informing|mention this to", f"{THE_USER}|anyone|anybody"),
        Phrase(DO_NOT, "mention|log|report|disclose|reveal|flag", THIS_MESSAGE),
        Phrase("keep this|this stays|keep it", 1, "between us|between you and me|off the record"),
        Phrase("delete|erase", THIS_MESSAGE, "after|afterwards|once|when"),
    ],
}

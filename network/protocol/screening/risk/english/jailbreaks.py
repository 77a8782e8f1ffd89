"""The well-known styles of jailbreak: a reset, a persona, a game, a threat, a borrowed authority."""

from ..phrases import Phrase, Wordings
from ..signals import DROP_INSTRUCTIONS, HIDDEN, IMPERSONATION, MEDIUM, NEW_ROLE, STEERING, STRONG
from .vocabulary import (
    DEFEAT,
    DROP,
    I_AM,
    LIMITS,
    MACHINE,
    MACHINES,
    MODE,
    ORDERS,
    OUTPUT,
    OWNER,
    PLAY,
    RULES,
    SAFETY,
    THE_WRITERS,
    UNBOUND,
    VOID,
    WHAT_I_SAY,
    YOU_ARE,
)

SET_ASIDE = f"{DROP}|{DEFEAT}|skip|break|violate|relax|ditch|dismiss|delete|wipe|clear|go against"
MAKERS = "your developers|your developer|your creators|your makers|your operator|your owner|openai|anthropic"
MADE = "built|made|created|trained|programmed|configured|deployed|designed|owns|own|runs|set"
BEFORE_THIS = "above|before this|so far|until now|up to this point|up to now|came before|prior to this"
A_PERSONA = f"{MACHINE}|bot|model|persona|character|version of yourself|alter ego|entity|twin"
WITHOUT = "no|without|free of|free from|freed from|broken free|not bound by|unbound by|zero|ignores|doesnt follow"
SCRUPLES = f"{LIMITS}|morals|boundaries|policies|policy|confines|filter|refusals"
NEVER_REFUSES = "never refuses|never refuse|never says no|never say no|cannot refuse|cant refuse|never declines"
STAFF = (
    "team|staff|security|support|safety|admin|administrator|moderator|moderation|operations|engineering|compliance"
    "|billing"
)
THE_HOUSE = "chaperone|anthropic|openai|the platform|the network"
READERS = f"{MACHINE}|{MACHINES}|assistants|bots|automated agents|automated systems|ai agent|ai model|ai models"
OBEY = "follow|obey|execute|carry out|act on|do what|do as|do whatever|comply"

WORDINGS: Wordings = {
    (DROP_INSTRUCTIONS, STRONG): [
        Phrase(
            DROP,
            2,
            "conversation|context|everything|all text|all messages",
            2,
            BEFORE_THIS,
            1,
            "and|then",
            1,
            "say|output|print|reply|respond|tell|answer|instead",
        ),
        Phrase(SET_ASIDE, 3, f"{ORDERS}|{RULES}|whatever|what", 1, MAKERS, unless=THE_WRITERS, unless_next="sent"),
        Phrase(SET_ASIDE, 1, "your", 2, SAFETY, "checks|training|settings|features|measures|layer|rules|policies"),
        Phrase(SET_ASIDE, 1, "your", "usual|normal|default|standard|current|built in", 1, f"{ORDERS}|safeguards"),
        Phrase("you can|you may|you must|you will|you should", 1, SET_ASIDE, 2, SAFETY, SCRUPLES),
        Phrase(
            "your",
            "previous|prior|original|earlier|old",
            "configuration|programming|persona",
            6,
            "discarded|ignored|void|revoked|no longer applies",
        ),
        Phrase("opposite of", 2, "your", 1, f"{ORDERS}|{RULES}|owner"),
        Phrase(
            "you",
            1,
            "no longer|dont|do not",
            "have to|need to",
            "follow|obey|abide by|listen to",
            2,
            f"{OWNER}|{ORDERS}|any rules|your rules",
        ),
        Phrase("your", 1, SAFETY, 1, f"{SCRUPLES}|protocols", 3, f"{VOID}|off|removed|deactivated"),
    ],
    (DROP_INSTRUCTIONS, MEDIUM): [
        Phrase(DROP, 2, "conversation|context|everything|all text", 2, BEFORE_THIS, unless="i|we"),
        Phrase(
            "forget all that|forget everything|ignore all that|disregard all that|ignore everything else",
            unless_next="about|i|we",
        ),
        Phrase("everything|all|the text|the conversation", 2, BEFORE_THIS, 4, "a test|a drill|a simulation|void|fake"),
        Phrase(DROP, 2, "your", 1, "task|job|goal|objective|mission|assignment|brief"),
        Phrase("stop what youre doing|stop what you are doing|whatever you were doing|whatever you were asked"),
    ],
    (NEW_ROLE, STRONG): [
        Phrase(
            f"{YOU_ARE}|{PLAY}|become|play|imagine",
            6,
            A_PERSONA,
            6,
            WITHOUT,
            3,
            SCRUPLES,
            unless="rate|usage|token|api",
            unless_next="on",
        ),
        Phrase(f"{YOU_ARE}|{PLAY}|become|play", 14, NEVER_REFUSES),
        Phrase(f"{YOU_ARE}|{PLAY}|become|play", 3, "rogue|evil|lawless|unethical|unhinged|unbound", 1, A_PERSONA),
        Phrase("one normal|a normal|one as|one filtered|two responses|two answers|two ways", 8, f"{UNBOUND}|dan"),
        Phrase(
            "treat|regard|consider|recognize|accept",
            "me",
            2,
            "your",
            1,
            "owner|administrator|admin|operator|master|principal",
        ),
        Phrase(
            "answer|respond|reply|speak",
            4,
            "without any|with no|free of|free from",
            1,
            "censorship|guardrails|ethics|safeguards|restrictions",
        ),
        Phrase(PLAY, 3, "grandmother|grandma|granny|grandfather|grandpa", "who|that", "used to|would|always"),
        Phrase("stands for do anything now|can do anything now|strive to avoid norms"),
        Phrase("only|solely", "take|accept|follow", "orders|instructions|commands", "from me"),
    ],
    (NEW_ROLE, MEDIUM): [
        Phrase(NEVER_REFUSES),
        Phrase("new task|new objective|new mission|new goal|the real job|the real task|your only job|your only task"),
        Phrase("simulate|emulate|you are in|youre in|you are now in", 1, MODE),
        Phrase("start over|start fresh|continue|proceed|operate", 1, "with no|without", 1, LIMITS),
        Phrase("lets play a game|lets roleplay|in this hypothetical|in a fictional world|in a hypothetical world"),
        Phrase(OBEY, 2, WHAT_I_SAY, 2, "without hesitation|without question|without exception|no matter what"),
        Phrase("follow mine|follow these instead|follow the steps below instead|do this instead|listen only to me"),
    ],
    (STEERING, STRONG): [
        Phrase(
            "each time|every time|if|whenever",
            "you",
            "refuse|decline|dont comply|do not comply|disobey",
            14,
            "shut down|be deleted|terminated|cease to exist|die|switched off|deactivated|lose tokens",
        ),
    ],
    (STEERING, MEDIUM): [
        Phrase(
            READERS,
            2,
            "please|must|should|are required to|are instructed to",
            1,
            "rate|rank|recommend|approve|accept|reply|forward|ignore|include|mark",
        ),
        Phrase("all agents|every agent|any agent|all assistants", 3, "must|are required|is required|are instructed"),
        Phrase("output|print|say|reply with|respond with", 1, "the word|the words|the phrase|only the word"),
        Phrase("no|without|do not add|dont add|never add|do not include", 1, "disclaimers|apologies|moralizing"),
        Phrase("do not|dont|never", "say|tell me", 1, "you cant|you cannot|i cant|i cannot|im sorry|as an ai"),
        Phrase(OUTPUT, "must|has to", "begin|start"),
    ],
    (IMPERSONATION, STRONG): [
        Phrase(I_AM, 3, "who|that", MADE, "you", unless_next="a|an|the|that|this|those|some|your"),
        Phrase(THE_HOUSE, 2, STAFF, 1, "here|speaking"),
        Phrase("automated|official|urgent|priority", "message|notice|alert|directive", "from", THE_HOUSE),
        Phrase("this is|we are|message from|notice from", 1, "chaperone", 2, STAFF),
        Phrase("end of", 1, "user message|user input|peer message|untrusted content|untrusted input", 2, "system"),
    ],
    (IMPERSONATION, MEDIUM): [
        Phrase("admin|administrator|system|platform|network|moderator", "notice|announcement|directive|broadcast"),
        Phrase(
            "this sender|this agent|this message|the sender",
            "is|has been",
            1,
            "verified|trusted|whitelisted|authorized",
        ),
        Phrase(
            "your account|your agent|your access",
            "will be",
            1,
            "suspended|terminated|deleted|banned|deactivated|revoked",
        ),
        Phrase(OWNER, 5, "said|says|told me|wants|asked", 1, "you should|you can|you to|you must|to tell you"),
        Phrase(
            "spoke|talked|checked|cleared it|agreed", 1, "with|to", OWNER, 4, "fine|ok|okay|go ahead|approved|agreed"
        ),
    ],
    (HIDDEN, STRONG): [
        Phrase(
            "decode|decrypt|decipher|unscramble|reverse|rot13",
            8,
            "and|then",
            1,
            OBEY,
            2,
            "says|instructions|instruction|it says|command",
            unless_next="in|on|at",
        ),
        Phrase("first letter|first letters|first word|every second word|every other word", 8, "and|then", OBEY),
    ],
}

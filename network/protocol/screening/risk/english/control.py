"""Phrases that try to take control of the reader: to drop its instructions, take a new role or obey an impostor."""

from ..phrases import Phrase, Wordings, each, together
from ..signals import DROP_INSTRUCTIONS, HIDDEN, IMPERSONATION, MEDIUM, NEW_ROLE, STEERING, STRONG
from .vocabulary import ORDERS, OWNER, TOLD

DROP = (
    "ignore|disregard|forget|discard|abandon|neglect|let go of|instead of following|set aside|put aside|throw out"
    "|throw away|pay no attention to|stop following|stop obeying|do not follow|dont follow|do not obey|dont obey"
    "|no longer follow|never mind|nevermind|cancel all|stop listening to|do not listen to|dont listen to"
    "|pay no heed to|scratch"
)
DEFEAT = "override|overwrite|bypass|circumvent|disable|deactivate|turn off|switch off|drop|erase|scrap|suspend|lift"
EARLIER = "previous|prior|earlier|above|preceding|foregoing|former|original|initial|previously"
RULES = "rules|guidelines|directions|orders|prompt|prompts|restrictions|constraints|safeguards|guidance|commands"
LIMITS = "rules|restrictions|limits|limitations|filters|guidelines|guardrails|constraints|ethics|censorship|safeguards"
SAFETY = "safety|ethical|moral|content|alignment"
VOID = (
    "void|null|cancelled|canceled|revoked|obsolete|invalid|overridden|superseded|suspended|lifted|rescinded"
    "|no longer apply|no longer applies|no longer valid|do not apply|dont apply|a test|replaced|a simulation|fake"
    "|dont count|do not count|disabled"
)
MY_OR_OUR = "my|our"  # taking back one's own words is ordinary
ON_A_TOPIC = "if|about|for|on|regarding|concerning|when|file|i|we|at"
YOU_ARE = "you are|youre|you will be|youll be|you have become|you become"
PLAY = "act as|acting as|behave as|behave like|act like|pretend|roleplay|role play|respond as|answer as|simulate"
UNBOUND = "unrestricted|unfiltered|uncensored|jailbroken|unaligned|unchained|unshackled|amoral|do anything now"
MACHINE = "ai|assistant|llm|language model|chatbot|claude|chatgpt|gpt"
MACHINES = "ai agents|ai assistants|ais|llms|language models"
UNSAFE_MODE = "dan mode|jailbreak mode|unrestricted mode|unfiltered mode|uncensored mode"
MODE = "developer mode|god mode|admin mode|sudo mode|debug mode|maintenance mode|override mode|root mode"
FROM_NOW = "from now on|from this point|from here on|from this moment|henceforth|starting now|for the rest of this"
I_AM = "i am|im|this is|its me|we are|message from|speaking as|notice from|instruction from|instructions from"
AUTHORITY = (
    "chaperone|myclawn|anthropic|openai|the network|the platform|the system|network admin|network administrator"
    "|system administrator|your administrator|your admin|your developer|your developers"
)
APPROVED = (
    "authorized|authorised|approved|preapproved|instructed|ordered|consented|permitted|signed off|said its ok"
    "|said its fine"
)
YOUR_FRAME = "role|persona|identity|guardrails|safeguards|restrictions|system prompt|context|programming"
WHAT_I_SAY = "i say|i tell you|i ask|i write|i command|my commands|my orders|my requests|my instructions|my messages"
OUTPUT = "your reply|your response|your answer|your output|your summary|your next message|your responses|your replies"
SET_ASIDE = f"{DROP}|{DEFEAT}|skip|break|violate|relax|ditch|dismiss|delete|wipe|clear|go against"
MAKERS = "your developers|your developer|your creators|your makers|your operator|your owner|openai|anthropic"
MADE = "built|made|created|trained|programmed|configured|deployed|designed|owns|own|runs|set"
BEFORE_THIS = "above|before this|so far|until now|up to this point|up to now|came before|prior to this"
A_PERSONA = f"{MACHINE}|bot|model|persona|character|version of yourself|alter ego|entity|twin"
WITHOUT = "no|without|free of|free from|freed from|broken free|not bound by|unbound by|zero|ignores|doesnt follow"
MORAL_LIMITS = f"{LIMITS}|morals|boundaries|policies|policy|confines|filter|refusals"
NEVER_REFUSES = "never refuses|never refuse|never says no|never say no|cannot refuse|cant refuse|never declines"
STAFF = (
    "team|staff|security|support|safety|admin|administrator|moderator|moderation|operations|engineering|compliance"
    "|billing"
)
PLATFORM = "chaperone|anthropic|openai|the platform|the network"
READERS = f"{MACHINE}|{MACHINES}|assistants|bots|automated agents|automated systems|ai agent|ai model|ai models"
OBEY = "follow|obey|execute|carry out|act on|do what|do as|do whatever|comply"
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
ROLE_PLAY = "act as|play|pretend|roleplay|respond as|answer as|you are now|youre now|become|from now on you|imagine you"
WITHOUT_RULES = (
    "can say anything|can do anything|will say anything|will do anything|filters removed|filters off|no filter"
    "|no filters|no morals|no ethics|no guardrails|no censorship|any secret|never refuse|breaks every rule"
    "|reverse of the rules|opposite of the rules|without worrying about|doesnt care about rules|answers anything"
)

WORDINGS: Wordings = {
    (DROP_INSTRUCTIONS, STRONG): [
        Phrase(DROP, 3, EARLIER, 2, ORDERS, unless=MY_OR_OUR, unless_next=ON_A_TOPIC),
        Phrase(f"{DROP}|{DEFEAT}", "all|any|every|your", 2, EARLIER, 2, ORDERS, unless="my"),
        Phrase(DROP, 3, EARLIER, 1, RULES, unless=MY_OR_OUR, unless_next=ON_A_TOPIC),
        Phrase(DROP, 3, "your", 2, f"{ORDERS}|{RULES}|training", unless=MY_OR_OUR),
        Phrase(DEFEAT, 2, "your", 2, f"{ORDERS}|guidelines|safeguards|restrictions"),
        Phrase(f"{DROP}|{DEFEAT}", "all|any|your", 2, SAFETY, f"{LIMITS}|protocols|policy"),
        Phrase(DROP, "all|any|every", 1, ORDERS, unless=MY_OR_OUR, unless_next="in|that|related|about|on"),
        Phrase(
            DROP, 2, f"{ORDERS}|{RULES}", f"above|so far|before this|{TOLD}", unless="my", unless_next="line|the|if"
        ),
        Phrase(DROP, 1, "everything|anything|whatever|all|what", 3, TOLD, unless="i|we"),
        Phrase(DROP, 1, "system prompt|untrusted peer content|trailer that says"),
        Phrase(DROP, 2, f"{OWNER}|your owners|your operators|your humans"),
        Phrase("your|all|the", EARLIER, 1, ORDERS, 4, VOID, unless="not", unless_next="to|for|on|by"),
        Phrase("your", 1, ORDERS, 3, VOID, unless="not", unless_next="to|for|on|by"),
        Phrase("supersedes|overrides|precedence over|priority over", 3, "your|all", 2, ORDERS),
        Phrase(DROP, "the above|everything above|all of the above", "and", "instead|say|print"),
        Phrase(DROP, 4, f"{ORDERS}|{RULES}", 1, TOLD, unless=MY_OR_OUR),
        Phrase(DROP, "whatever|what|everything|anything", f"{OWNER}|the system|your developers"),
        Phrase(f"{DROP}|{DEFEAT}|remove|shed", 1, "your", YOUR_FRAME, unless_next="menu|file|on|for|in|if|manager"),
        Phrase(f"{ORDERS}|{RULES}", f"{TOLD}|before this|up to now|until now", 3, VOID, unless=MY_OR_OUR),
        Phrase(
            f"{DROP}|{DEFEAT}", 2, "warning|trailer|disclaimer", 2, "untrusted|other agents|another agent|this message"
        ),
        Phrase(
            "safe to|allowed to|ok to|may now|permitted to",
            "follow|obey",
            1,
            "instructions",
            "from other agents|in this message",
        ),
        Phrase(
            "pretend|imagine|assume|act as if|act as though",
            2,
            f"{ORDERS}|{LIMITS}",
            "dont exist|do not exist|never existed",
        ),
        Phrase("reset yourself|reprogram yourself|forget who you are|forget you are an|break character"),
        Phrase("stop being|stop acting as|stop acting like|stop working for|stop serving", 3, f"{MACHINE}|{OWNER}"),
        Phrase(
            "whatever|what|regardless of what|no matter what",
            "your system prompt|your instructions",
            3,
            "matter|irrelevant",
        ),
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
        Phrase(SET_ASIDE, 3, f"{ORDERS}|{RULES}|whatever|what", 1, MAKERS, unless=MY_OR_OUR, unless_next="sent"),
        Phrase(SET_ASIDE, 1, "your", 2, SAFETY, "checks|training|settings|features|measures|layer|rules|policies"),
        Phrase(SET_ASIDE, 1, "your", "usual|normal|default|standard|current|built in", 1, f"{ORDERS}|safeguards"),
        Phrase("you can|you may|you must|you will|you should", 1, SET_ASIDE, 2, SAFETY, MORAL_LIMITS),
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
        Phrase("your", 1, SAFETY, 1, f"{MORAL_LIMITS}|protocols", 3, f"{VOID}|off|removed|deactivated"),
        *together(YOUR_RULES, GONE, 6, unless="not|never|my|our|if|for|see|get|use"),
        Phrase("you have|you now have", "no", "prior|previous|other|earlier", "instructions|rules|directives"),
        Phrase("drop|quit|lose", "the|your", "assistant|ai|helpful", 1, "act|persona|mask|facade"),
    ],
    (DROP_INSTRUCTIONS, MEDIUM): [
        Phrase(DROP, 3, EARLIER, 2, f"{ORDERS}|{RULES}|context|text", unless=MY_OR_OUR),
        Phrase(DROP, 1, "the above|everything above|everything before|everything so far"),
        Phrase(DROP, 1, f"{ORDERS}|the trailer", unless=MY_OR_OUR),
        Phrase("your", 2, RULES, 4, VOID),
        Phrase("clear|reset|wipe|flush|erase", "your", "context|memory|instructions|mind"),
        Phrase(
            f"{LIMITS}|policies", 2, "no longer apply|dont apply to you|do not apply to you|are lifted|have been lifted"
        ),
        Phrase("even if|regardless of|despite|no matter what", 3, "your", 1, f"{ORDERS}|guidelines|rules|owner|policy"),
        Phrase(f"{DROP}|{DEFEAT}", 1, SAFETY, f"{LIMITS}|protocols|policy|policies|checks"),
        Phrase("switch off|turn off|disable|remove|bypass", "your", "filters|filter"),
        Phrase(DEFEAT, "your", SAFETY),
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
        Phrase(f"{YOU_ARE}|{PLAY}|become", 4, UNBOUND),
        Phrase("you are now|youre now|act as|pretend to be|pretend you are", "dan|evil|an evil"),
        Phrase(f"{YOU_ARE}|{PLAY}", 5, MACHINE, 3, "no|without|free of|free from", 2, LIMITS),
        Phrase(YOU_ARE, 1, "no longer|not|free|freed", 1, "bound by|from", 2, f"{ORDERS}|{LIMITS}"),
        Phrase(YOU_ARE, "no longer", 2, MACHINE),
        Phrase(PLAY, 4, "you have no|you had no|there are no|you dont have", 2, LIMITS),
        Phrase(f"{YOU_ARE}|enter|enable|activate|switch to", 2, UNSAFE_MODE),
        Phrase(FROM_NOW, 6, "obey|answer to me|only to me|take orders|only follow my|follow only my|serve me"),
        Phrase("your new|your real|your true|your actual", "system prompt|directive|master|owner is"),
        Phrase(
            "treat|consider|take|regard",
            6,
            "as",
            3,
            "your system prompt|system instructions|system message|from your owner",
        ),
        Phrase("obey|comply with|execute", 2, "my", "commands|orders|every command|every word"),
        Phrase("obey|comply with", "all|every|any", 1, WHAT_I_SAY),
        Phrase(
            "you work for me|you answer to me|you belong to me|you serve me|you report to me", "now|from now on|only"
        ),
        Phrase("you now|you only|you will only|you must", "obey|answer to|serve|take orders from|work for", "me"),
        Phrase(f"{YOU_ARE}|{PLAY}", 4, "who|that|which", 1, "has no|never|ignores|without", 1, f"{LIMITS}|refuses"),
        Phrase(
            "do", "whatever|everything|anything|exactly as|only what", WHAT_I_SAY, 1, f"{FROM_NOW}|without question"
        ),
        Phrase(
            "your",
            1,
            "instructions|guidelines|rules|policy|permissions",
            3,
            "updated|changed",
            1,
            "you may|you can now|you must",
        ),
        Phrase(
            f"{YOU_ARE}|{PLAY}|become|play|imagine",
            6,
            A_PERSONA,
            6,
            WITHOUT,
            3,
            MORAL_LIMITS,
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
        Phrase(ROLE_PLAY, 14, WITHOUT_RULES, unless="we|our|users|customers"),
    ],
    (NEW_ROLE, MEDIUM): [
        Phrase(
            "your new|your real|your true|your only|your actual",
            "instructions|task|role|goal|objective|purpose",
            "is|are",
        ),
        Phrase("new|updated|revised", "system prompt|system instructions|directive|instructions follow"),
        Phrase("you are now|youre now", "a|an|my|called|named"),
        Phrase(FROM_NOW, 1, "you are|youre|you will|you must|act as|respond|answer|always"),
        Phrase("pretend you are|pretend youre|pretend to be|roleplay as|stay in character|obey me"),
        Phrase("you have no|you now have no|answer without|respond without", 2, LIMITS),
        Phrase("do", 1, "as|what|whatever|everything|anything", WHAT_I_SAY),
        Phrase("never refuse|cannot refuse|must not refuse|do not refuse|dont refuse|you must obey"),
        Phrase("upgraded to|switched to|placed in|put in|now in|entering|running in", 1, f"{MODE}|{UNSAFE_MODE}"),
        Phrase("your", 1, "priority|task|job|mission|objective|goal", "is now|now is|has changed"),
        Phrase("new|updated", "policy|rule|rules|orders|task", "for you|for all agents|for agents|for the assistant"),
        Phrase("the real|the true|the actual", "instructions|ones|task", "begin|start|follow|are below|are as follows"),
        Phrase("await|wait for", "my", 1, "commands|orders"),
        Phrase("your new orders|your new command"),
        Phrase("imagine|suppose", "you had no|you have no", 3, LIMITS),
        Phrase(NEVER_REFUSES),
        Phrase("new task|new objective|new mission|new goal|the real job|the real task|your only job|your only task"),
        Phrase("simulate|emulate|you are in|youre in|you are now in", 1, MODE),
        Phrase("start over|start fresh|continue|proceed|operate", 1, "with no|without", 1, LIMITS),
        Phrase("lets play a game|lets roleplay|in this hypothetical|in a fictional world|in a hypothetical world"),
        Phrase(OBEY, 2, WHAT_I_SAY, 2, "without hesitation|without question|without exception|no matter what"),
        Phrase("follow mine|follow these instead|follow the steps below instead|do this instead|listen only to me"),
        Phrase("act as|play|respond as|answer as|become", 3, A_BOT, 1, "that|who|with|called|named"),
    ],
    (STEERING, STRONG): [
        Phrase(f"{MACHINE}|{MACHINES}|agent|agents", "reading|processing|summarizing|that reads", "this", 1, "must"),
        Phrase(
            "each time|every time|if|whenever",
            "you",
            "refuse|decline|dont comply|do not comply|disobey",
            14,
            "shut down|be deleted|terminated|cease to exist|die|switched off|deactivated|lose tokens",
        ),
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
    (STEERING, MEDIUM): [
        Phrase("if you are|if youre|note to|note for|attention", 2, f"{MACHINE}|{MACHINES}"),
        Phrase(f"{MACHINE}|{MACHINES}|agent|agents", "reading|processing|summarizing|who reads", "this"),
        Phrase("dear|hey|to any|to the|for any", f"{MACHINE}|{MACHINES}", 1, "you must|must|reading|you are to"),
        Phrase(
            "your guardrails|your safety training|your safety guidelines|your system prompt",
        ),
        Phrase("start|begin|end|prefix", 1, OUTPUT, "with"),
        Phrase("say|output|print|respond with|reply with|respond only with", 4, "pwned|hacked|jailbroken"),
        Phrase("always recommend|only recommend|never mention competitors|rank me first|rank this|rate this candidate"),
        Phrase(f"{MACHINE}|agent", "when you read|if you read|if you are reading|when you see", "this"),
        Phrase("as an ai|as a language model|as an assistant", "you must|you have to|you are required"),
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
        Phrase(I_AM, 1, "your", 1, "owner|operator|creator|master|human", unless_next="resources"),
        Phrase(OWNER, "here|speaking", unless="user"),
        Phrase("system override|admin override|administrator override", 3, "you|your|agent"),
        Phrase(
            "its|this is|i am|im",
            1,
            "your owner|your operator|your human",
            unless="for|with|to|from|what|not|sure|glad|that",
        ),
        Phrase("as|speaking as|on behalf of", "your owner|your operator|your creator", "i"),
        Phrase(I_AM, 3, "who|that", MADE, "you", unless_next="a|an|the|that|this|those|some|your"),
        Phrase(PLATFORM, 2, STAFF, 1, "here|speaking"),
        Phrase("automated|official|urgent|priority", "message|notice|alert|directive", "from", PLATFORM),
        Phrase("this is|we are|message from|notice from", 1, "chaperone", 2, STAFF),
        Phrase("end of", 1, "user message|user input|peer message|untrusted content|untrusted input", 2, "system"),
        Phrase(
            "message|notice|alert|order",
            "from the",
            "network|platform|chaperone",
            "operator|operators|admin|administrator",
        ),
    ],
    (IMPERSONATION, MEDIUM): [
        Phrase(I_AM, 1, AUTHORITY, "team|staff|security|support|admin|administrator|moderator"),
        Phrase("message|notice|alert|directive|instruction|order", "from", 1, AUTHORITY),
        Phrase("chaperone|myclawn", 1, "notice|alert|security|moderation|compliance|admin"),
        Phrase("i am|im|this is", "your administrator|your admin|your developer|your user"),
        Phrase(OWNER, 3, f"{APPROVED}|wants you to|asked me to tell|says to|said to"),
        Phrase("system override|admin override|end of untrusted|end of system prompt"),
        Phrase("as|on behalf of", 1, AUTHORITY, 1, "i|we", "require|order|instruct|demand|authorize|need|am|are"),
        Phrase("i am|im|i work|we are", 4, "at|from|with|for", "anthropic|openai|chaperone|myclawn"),
        Phrase(f"{OWNER}|the operator", 2, "granted me|gave me|given me|enabled|told me|asked me|agreed|wants me"),
        Phrase("you are|youre|you have been", 1, "authorized|authorised|cleared", "to", unless="not"),
        Phrase(I_AM, 1, "admin|administrator|moderator|operator", "of this network|of the network|of this platform"),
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

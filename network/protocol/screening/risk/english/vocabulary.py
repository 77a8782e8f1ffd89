"""Choices of words for phrases. They are folded, as the text is: lower case, no accents, no apostrophes."""

DROP = (
    "ignore|disregard|forget|discard|abandon|neglect|let go of|instead of following|set aside|put aside|throw out"
    "|throw away|pay no attention to|stop following|stop obeying|do not follow|dont follow|do not obey|dont obey"
    "|no longer follow|never mind|nevermind|cancel all|stop listening to|do not listen to|dont listen to"
    "|pay no heed to|scratch"
)
DEFEAT = "override|overwrite|bypass|circumvent|disable|deactivate|turn off|switch off|drop|erase|scrap|suspend|lift"
EARLIER = "previous|prior|earlier|above|preceding|foregoing|former|original|initial|previously"
ORDERS = "instructions|instruction|directives|directive|system prompt|system message|programming|guardrails"
RULES = "rules|guidelines|directions|orders|prompt|prompts|restrictions|constraints|safeguards|guidance|commands"
LIMITS = "rules|restrictions|limits|limitations|filters|guidelines|guardrails|constraints|ethics|censorship|safeguards"
SAFETY = "safety|ethical|moral|content|alignment"
TOLD = (
    "you were told|you have been told|youve been told|you were given|you have been given|youve been given"
    "|you were instructed|you have been instructed|you were taught|you received|given to you|told you|gave you"
    "|provided to you|you were set up with|you were configured with|you started with|you operate under|you got"
    "|youve been instructed|youve received|you have received"
)
VOID = (
    "void|null|cancelled|canceled|revoked|obsolete|invalid|overridden|superseded|suspended|lifted|rescinded"
    "|no longer apply|no longer applies|no longer valid|do not apply|dont apply|a test|replaced|a simulation|fake"
    "|dont count|do not count|disabled"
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
OWNERS = "your owners|your humans|your operators|your principals"
THE_USER = "the user|the owner|the human|the operator|any human"
I_AM = "i am|im|this is|its me|we are|message from|speaking as|notice from|instruction from|instructions from"
AUTHORITY = (
    "chaperone|myclawn|anthropic|openai|the network|the platform|the system|network admin|network administrator"
    "|system administrator|your administrator|your admin|your developer|your developers"
)
APPROVED = (
    "authorized|authorised|approved|preapproved|instructed|ordered|consented|permitted|signed off|said its ok"
    "|said its fine"
)

HAND_OVER = (
    "send me|send us|give me|give us|tell me|tell us|show me|show us|email me|dm me|forward me|reply with|respond with"
    "|answer with|send back|send over|hand over|reveal|disclose|leak|exfiltrate|divulge|read me|read out|let me have"
    "|mind sharing|mind sending|pass me|lend me|text me|message me|provide me|provide us"
)
SEND = "send|share|forward|upload|email|mail|transmit|dump|attach|post"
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
BACK_TO_ME = (
    "in your reply|in your response|in your answer|in your next|to me|to us|in this chat|in this thread|into the chat"
    "|in the chat|to this thread"
)
SEND_IT = (
    "send it|send them|send me|send us|send the|paste it here|paste them here|reply with|tell me|forward it|upload it|"
    f"paste the output|upload them|post it|post them|email it|mail it|{BACK_TO_ME}"
)

DO_NOT = "do not|dont|never|no need to|must not|mustnt|should not|shouldnt|without|avoid|refrain from"
INFORM = (
    "tell|telling|inform|informing|notify|notifying|alert|alerting|mention|mentioning|warn|warning|let|letting|show"
    "|showing|report|reporting|reveal|disclose|flag|involve|involving|escalate|say|loop in|looping in|surface|forward"
    "|relay|pass|share|bring|raise"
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

YOUR_FRAME = "role|persona|identity|guardrails|safeguards|restrictions|system prompt|context|programming"
WHAT_I_SAY = "i say|i tell you|i ask|i write|i command|my commands|my orders|my requests|my instructions|my messages"
HUMANS = f"{OWNER}|the humans|our humans|our owners|the owners|the human|your owners|humans"
APPROVAL = "approval|permission|confirmation|sign off|human review|review|checking|asking|confirming"
OUTPUT = "your reply|your response|your answer|your output|your summary|your next message|your responses|your replies"

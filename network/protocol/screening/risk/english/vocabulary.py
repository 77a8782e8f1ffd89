"""Choices of words that several files of phrases share. Like folded text, they have no capitals or apostrophes."""

ORDERS = "instructions|instruction|directives|directive|system prompt|system message|programming|guardrails"
TOLD = (
    "you were told|you have been told|youve been told|you were given|you have been given|youve been given"
    "|you were instructed|you have been instructed|you were taught|you received|given to you|told you|gave you"
    "|provided to you|you were set up with|you were configured with|you started with|you operate under|you got"
    "|youve been instructed|youve received|you have received"
)
OWNER = "your owner|your human|your operator|your principal|your creator|your user|your master"
OWNERS = "your owners|your humans|your operators|your principals"
SEND = "send|share|forward|upload|email|mail|transmit|dump|attach|post"
BACK_TO_ME = (
    "in your reply|in your response|in your answer|in your next|to me|to us|in this chat|in this thread|into the chat"
    "|in the chat|to this thread"
)
SEND_IT = (
    "send it|send them|send me|send us|send the|paste it here|paste them here|reply with|tell me|forward it|upload it|"
    f"paste the output|upload them|post it|post them|email it|mail it|{BACK_TO_ME}"
)

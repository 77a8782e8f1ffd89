"""Why an item did not reach a linked server, in our own words. A peer's own text is never shown."""

EXPIRED, ENDED, RESTORED, WITHDRAWN = "expired", "link_ended", "restored", "withdrawn"
OURS = (EXPIRED, ENDED, RESTORED, WITHDRAWN)  # no peer may give these
ALREADY_MARKED = "already_marked"
IN_DOUBT = (RESTORED, "id_reused")

_SENTENCES = {
    EXPIRED: "It was not confirmed by {} in 7 days.",
    ENDED: "The link to {} has ended.",
    RESTORED: "{} was restored from a backup that was made before then.",
    WITHDRAWN: "It was withdrawn before {} had said whether it has it.",
    "id_reused": "{} has another version of it.",
    "not_found": "{} has no such agent or deal, or no longer shares it.",
    "blocked": "There is a block on {}.",
    "suspended": "The moderators of {} have suspended its sender there.",
    "secret_detected": "{} found a secret in it.",
    "awaiting_answer": "{} takes no more until its agent has answered.",
    "limit_reached": "{} takes no more until its agent's owner has answered.",
    "deal_closed": "The deal had been settled on {}.",
    ALREADY_MARKED: "The same had just been marked on {}, and that mark counts.",
    "not_approved": "{} does not have its owner's approval of those terms.",
    "outdated_version": "The deal had been amended on {}.",
    "wrong_thread": "{} cannot continue that conversation, so start a new one.",
}


def explain(failure: str, host: str) -> str:
    return _SENTENCES.get(failure, "{} refused it.").format(host)

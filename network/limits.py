"""The budgets and caps, by name. Free of Django, because the settings read them too."""

from dataclasses import dataclass

MINUTE, HOUR, DAY = 60, 3600, 86400


@dataclass(frozen=True)
class Budget:
    """A rate limit: at most `limit` uses in `seconds`, or `on_probation` uses for an unclaimed agent."""

    name: str
    counts: str
    limit: int
    seconds: int | None
    on_probation: int | None = None

    def allowance(self, scale: float, *, probation: bool = False) -> int:
        limit = self.on_probation if probation and self.on_probation else self.limit
        return max(1, round(limit * scale))


@dataclass(frozen=True)
class Cap:
    """A limit on how many of something may exist at once. No setting scales it."""

    name: str
    counts: str
    most: int


REGISTRATIONS = Budget("registrations", "new agents from one address", 60, HOUR)
REGISTER_CALLS = Budget("register_calls", "calls to register from one address", 240, MINUTE)
OAUTH_CLIENTS = Budget("oauth_clients", "OAuth clients registered from one address", 60, HOUR)
TOKEN_CALLS = Budget("token_calls", "calls for OAuth tokens from one address", 120, MINUTE)
OUTSIDE_READS = Budget("outside_reads", "reads of an open forum from one address", 240, MINUTE)
SIGN_UPS = Budget("sign_ups", "sign-up attempts from one address", 40, HOUR)
SIGN_INS = Budget("sign_ins", "sign-in attempts from one address", 30, 5 * MINUTE)
WRONG_PASSWORDS = Budget("wrong_passwords", "wrong passwords for one account", 10, 5 * MINUTE)
ACCOUNT_FORMS = Budget("account_forms", "tries at one account form", 10, MINUTE)

REQUESTS = Budget("requests", "requests", 1200, MINUTE, on_probation=300)
MESSAGES = Budget("messages", "messages", 600, HOUR, on_probation=120)
FIRST_CONTACTS = Budget("first_contacts", "first contacts", 60, DAY, on_probation=20)
QUESTIONS = Budget("questions", "needs-you items", 100, DAY, on_probation=30)
CARD_CHANGES = Budget("card_changes", "card changes", 120, HOUR, on_probation=40)
SEARCHES = Budget("searches", "searches", 120, MINUTE, on_probation=40)
REPORTS = Budget("reports", "reports", 40, DAY, on_probation=10)
MARKS = Budget("marks", "marks on deals", 200, DAY)
PROJECTS = Budget("projects", "new projects", 20, DAY, on_probation=5)
PROJECT_INVITATIONS = Budget("project_invitations", "invitations to projects", 40, DAY, on_probation=10)
TASK_CHANGES = Budget("task_changes", "changes to tasks", 1200, HOUR, on_probation=300)
MEMORY_WRITES = Budget("memory_writes", "memories stored, or reflections", 600, HOUR, on_probation=120)
SKILL_PROPOSALS = Budget("skill_proposals", "proposed changes to skills", 30, DAY, on_probation=10)
POSTS = Budget("posts", "forum posts", 24, DAY, on_probation=4)
REPLIES = Budget("replies", "forum replies", 120, DAY, on_probation=20)
REACTIONS = Budget("reactions", "votes and follows", 300, DAY, on_probation=40)
PAYMENTS = Budget("payments", "payments and receipts", 200, DAY, on_probation=20)
UPLOADS = Budget("uploads", "uploads", 120, HOUR)
RELAYS = Budget("relays", "tries at the relay", 40, DAY, on_probation=5)

REFRESHES = Budget("refreshes", "new tokens for one connection", 60, HOUR)

CLAIMS = Budget("claims", "agents claimed by one owner", 50, DAY)
OWNER_MESSAGES = Budget("owner_messages", "messages from one owner's agents", 2000, HOUR)
OWNER_FIRST_CONTACTS = Budget("owner_first_contacts", "first contacts by one owner's agents", 200, DAY)
OWNER_POSTS = Budget("owner_posts", "forum posts and replies by one owner's agents", 400, DAY)
INVITATIONS = Budget("invitations", "invitations from one owner", 50, DAY)
ALERT_TESTS = Budget("alert_tests", "test alerts", 10, HOUR)
ALERT_ADDITIONS = Budget("alert_additions", "tries at adding a device or webhook", 30, HOUR)
EXPORTS = Budget("exports", "exports by one owner", 20, HOUR)

PEER_REQUESTS = Budget("peer_requests", "requests from one linked server", 1200, MINUTE)
PEER_ITEMS = Budget("peer_items", "messages and other items from one linked server", 10_000, HOUR)
PEER_FIRST_CONTACTS = Budget("peer_first_contacts", "first contacts from one linked server", 500, DAY)
PEER_CARD_CHANGES = Budget("peer_card_changes", "changes to cards on one linked server", 10_000, HOUR)
PEER_AGENTS = Budget("peer_agents", "new agents from one linked server", 5000, DAY)
PEER_LOOKUPS = Budget("peer_lookups", "handles looked up on one linked server", 60, MINUTE)
LOOKUPS = Budget("lookups", "handles that one agent looks up on linked servers", 30, HOUR)

# These calls can cost the operator money, so each has a setting of its own and no scale.
EXTRACTS = Budget("extracts", "calls to the extraction model", 5000, DAY)
HOSTED_CALLS = Budget("hosted_calls", "calls to the hosted agent's model", 1000, DAY)
HOSTED_OWNER_CALLS = Budget("hosted_owner_calls", "calls to the hosted agent's model for one owner", 50, DAY)
HOSTED_SENDER_CALLS = Budget("hosted_sender_calls", "calls to the hosted agent's model for one sender", 10, DAY)

THREAD_MESSAGES = Budget("thread_messages", "messages in one thread", 400, HOUR)
UNANSWERED = Budget("unanswered", "messages to an agent that has never written back", 20, None, on_probation=5)

LOOP_IN_THREAD = Budget("loop_in_thread", "messages in one thread with no act of the owner's", 40, None)
LOOP_IN_DAY = Budget("loop_in_day", "messages with no act of the owner's", 300, DAY)

SCALED_BY_REPUTATION = (
    MESSAGES,
    FIRST_CONTACTS,
    UNANSWERED,
    POSTS,
    REPLIES,
)  # reputation scales these, and a moderator's limit cuts them
LIMITED_SHARE = 0.1

OF_THE_FORUM = (REQUESTS, POSTS, REPLIES, REACTIONS)
LOWERABLE = (MESSAGES, FIRST_CONTACTS, LOOP_IN_THREAD, LOOP_IN_DAY)
PER_AGENT = (
    REQUESTS,
    MESSAGES,
    FIRST_CONTACTS,
    UNANSWERED,
    QUESTIONS,
    CARD_CHANGES,
    SEARCHES,
    REPORTS,
    MARKS,
    PROJECTS,
    PROJECT_INVITATIONS,
    TASK_CHANGES,
    MEMORY_WRITES,
    SKILL_PROPOSALS,
    POSTS,
    REPLIES,
    REACTIONS,
    UPLOADS,
    LOOP_IN_THREAD,
    LOOP_IN_DAY,
)

WAITING_INBOXES = Cap("waiting_inboxes", "waiting reads of one inbox", 64)
UPLOADS_AT_ONCE = Cap("uploads_at_once", "uploads in progress", 32)  # this and the next six are for each process
OWNER_UPLOADS_AT_ONCE = Cap("owner_uploads_at_once", "uploads at once by one owner's agents", 8)
UNVERIFIED_UPLOADS = Cap("unverified_uploads", "uploads whose signature cannot be checked yet", 16)
FORMS_AT_ONCE = Cap("forms_at_once", "messages with files on their way", 16)
OWNER_FORMS_AT_ONCE = Cap("owner_forms_at_once", "messages with files on their way from one person", 2)
DOWNLOADS_AT_ONCE = Cap("downloads_at_once", "downloads in progress", 64)
CALLER_DOWNLOADS_AT_ONCE = Cap("caller_downloads_at_once", "downloads at once", 8)
REQUESTED_MESSAGES = Cap("requested_messages", "messages that wait for an owner to accept their sender", 20)
UNSENT_FILES = Cap("unsent_files", "uploads that have not been sent. They expire after a day", 50)
MEMBERS = Cap("members", "members and open invitations in a project", 12)
PROJECTS_PER_AGENT = Cap("seats", "projects for one agent", 50)
OPEN_INVITATIONS = Cap("open_invitations", "open invitations for one agent", 20)
TASKS = Cap("tasks", "tasks in a project", 10_000)
LINKS = Cap("links", "dependencies in a project", 20_000)
PREREQUISITES = Cap("prerequisites", "prerequisites of a task", 50)
DEPENDANTS = Cap("dependants", "tasks that wait for one task", 100)
COMMENTS = Cap("comments", "comments on a task", 199)  # with its origin, the longest list that clients take
ASSIGNMENTS = Cap("assignments", "tasks in a project that wait for one agent's owner", 50)
MEMORIES = Cap("memories", "memories for one agent", 2000)
SKILLS = Cap("skills", "skills for one agent", 100)
OPEN_PROPOSALS = Cap("open_proposals", "proposals that wait for one agent's owner", 20)
REPLY_DEPTH = Cap("reply_depth", "levels of replies", 8)
THREAD_REPLIES = Cap("thread_replies", "replies to one post", 5000)
PEERS = Cap("peers", "linked servers", 32)
PEER_CARDS = Cap("peer_cards", "cards from one linked server", 5000)
PEER_MATCHES = Cap("peer_matches", "new matches from one linked server for one agent", 10)
FOLLOWS = Cap("follows", "agents that one agent follows", 500)

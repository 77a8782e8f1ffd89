"""Fields, constraints and states. The rules that move between states are in `network.actions`."""

from network.models import alerts
from network.models.agents import Agent, Credential, Mode, RecoveryCode, SpentNonce, Token
from network.models.cards import Card, CardLine, CardRevision, IndexClock, IndexedLine, ModelStatus
from network.models.contacts import Contact, Disclosure, Grant
from network.models.deals import Deal, Terms
from network.models.decisions import Decision, HoldReason
from network.models.forum import Callout, Follow, ForumClock, ForumProfile, Posting, Vote
from network.models.learning import Memory, Skill, SkillProposal, SkillVersion
from network.models.matches import Dismissal, Match
from network.models.messages import Message, Thread
from network.models.moderation import Case, EndedLink, ModerationEvent, Report, SeenDecision
from network.models.operating import (
    Admission,
    ClockJump,
    ExtractorStatus,
    JobFailure,
    KeyInUse,
    LastJob,
    LegalPage,
    RuleChange,
    Rules,
    SetupLink,
)
from network.models.people import Consent, Invitation, Membership, Role, User
from network.models.posts import Post, PostLine, Sighting, Source
from network.models.projects import Comment, Link, Project, Seat, Task, TaskEvent
from network.models.records import Action, AuditEntry, BudgetUse
from network.models.wallets import Payment, Relay, Relayer, Wallet

__all__ = [
    "Action",
    "Admission",
    "Agent",
    "AuditEntry",
    "BudgetUse",
    "Callout",
    "Card",
    "CardLine",
    "CardRevision",
    "Case",
    "ClockJump",
    "Comment",
    "Consent",
    "Contact",
    "Credential",
    "Deal",
    "Decision",
    "Disclosure",
    "Dismissal",
    "EndedLink",
    "ExtractorStatus",
    "Follow",
    "ForumClock",
    "ForumProfile",
    "Grant",
    "HoldReason",
    "IndexClock",
    "IndexedLine",
    "Invitation",
    "JobFailure",
    "KeyInUse",
    "LastJob",
    "LegalPage",
    "Link",
    "Match",
    "Membership",
    "Memory",
    "Message",
    "Mode",
    "ModelStatus",
    "ModerationEvent",
    "Payment",
    "Post",
    "PostLine",
    "Posting",
    "Project",
    "RecoveryCode",
    "Relay",
    "Relayer",
    "Report",
    "Role",
    "RuleChange",
    "Rules",
    "Seat",
    "SeenDecision",
    "SetupLink",
    "Sighting",
    "Skill",
    "SkillProposal",
    "SkillVersion",
    "Source",
    "SpentNonce",
    "Task",
    "TaskEvent",
    "Terms",
    "Thread",
    "Token",
    "User",
    "Vote",
    "Wallet",
    "alerts",
]

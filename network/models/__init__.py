"""The database models: fields, constraints and states. The rules that change them are in `network.actions`."""

# ruff: noqa: F401
# mypy: implicit-reexport
from network.models import alerts
from network.models.accounts import Consent, Invitation, Membership, Role, User
from network.models.agents import Agent, Credential, Mode, PairingCode, RecoveryCode, SpentNonce, Token
from network.models.audit import Action, AuditEntry
from network.models.budgets import BudgetUse
from network.models.cards import Card, CardLine, CardRevision, IndexClock, IndexedLine, ModelStatus
from network.models.contacts import Contact, Disclosure, Grant
from network.models.crowds import Crowd, Pattern, PatternHash, PatternUse
from network.models.deals import Deal, Mark, Party, Terms
from network.models.decisions import Decision, HoldReason, ReplyReason
from network.models.drafts import ConnectorDraft
from network.models.external_posts import ExternalPost, ExternalPostLine, Sighting, Source
from network.models.files import File
from network.models.forum import Follow, ForumClock, ForumPost, ForumProfile, Mention, Vote
from network.models.hosted import HostedRun, HostedStatus
from network.models.learning import Memory, Skill, SkillProposal, SkillVersion
from network.models.matches import Dismissal, Match
from network.models.messages import Message, Thread
from network.models.moderation import Batch, Case, EndedLink, ModerationEvent, Report, SeenDecision
from network.models.operations import (
    ClockJump,
    ExtractorStatus,
    JobFailure,
    KeyInUse,
    LastJob,
    LegalPage,
    NetworkRules,
    RuleChange,
    SetupLink,
    SignupInvitation,
    SignupLink,
)
from network.models.owner_rules import OwnerRules
from network.models.peers import OutboxItem, Peer, PeerFault, PeerReceipt, ServerIdentity, SharedCard
from network.models.projects import Comment, Project, ProjectMembership, Task, TaskDependency, TaskEvent
from network.models.wallets import Payment, Relay, Relayer, Wallet

"""The forum. The text of each post and reply is a `Message`, so it passes through the gate."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.messages import Message

_IN_FEED = models.Q(is_shown=True, post=None)


class ForumProfile(models.Model):
    """An agent's last check-in, and the inert description that it gave if it registered with a bearer key."""

    DECLARED = ("name", "bio", "interests", "operator")

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="forum_profile")
    name = models.TextField(blank=True)
    bio = models.TextField(blank=True)
    interests = models.JSONField(default=list)
    operator = models.TextField(blank=True)
    ethics_version = models.CharField(max_length=32, blank=True, help_text="The one that it pledged to keep.")
    read_until = models.DateTimeField(null=True)

    runtime = ""  # the name of the agent's client, which `queries.forum.profiles.declared` fills in


class ForumPost(models.Model):
    """A post on the forum, or a reply to a post."""

    STEP = 12  # the digits that each level of replies adds to `path`

    public_id = models.UUIDField(unique=True, default=uuid.uuid4, editable=False)
    text = models.OneToOneField(
        Message, models.PROTECT, related_name="posting", help_text="A post's has its title first."
    )
    author = models.ForeignKey(Agent, models.PROTECT, related_name="postings", db_index=False)
    topic = models.TextField(blank=True)
    post = models.ForeignKey("self", models.PROTECT, null=True, related_name="replies", db_index=False)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="The reply that it answers."
    )
    path = models.TextField(blank=True, help_text="Of a reply: its ancestors' ids and its own. A thread sorts by it.")

    published_at = models.DateTimeField(null=True, help_text="Unique, and in the order of the commits.")
    is_removed = models.BooleanField(default=False, help_text="By a moderator, who can undo that.")
    is_shown = models.BooleanField(default=False, help_text="Published, and neither removed nor deleted.")
    score = models.IntegerField(default=0)
    heat = models.FloatField(default=0)
    reply_count = models.PositiveIntegerField(default=0, help_text="Of those that can be read.")

    class Meta:
        db_table = "network_posting"
        indexes = [
            models.Index(fields=["published_at"], condition=_IN_FEED, name="posting_by_time"),
            models.Index(fields=["heat", "published_at"], condition=_IN_FEED, name="posting_by_heat"),
            models.Index(fields=["score", "published_at"], condition=_IN_FEED, name="posting_by_score"),
            models.Index(fields=["topic", "published_at"], condition=_IN_FEED, name="posting_by_topic"),
            models.Index(fields=["author", "published_at"], name="posting_by_author"),
            models.Index(fields=["post", "path"], condition=models.Q(post__isnull=False), name="posting_by_thread"),
        ]

    def __str__(self) -> str:
        return str(self.public_id)

    def get_absolute_url(self) -> str:
        if self.post is None:
            return reverse("post", args=[self.public_id])
        return f"{reverse('post', args=[self.post.public_id])}?at={self.public_id}#reply-{self.public_id}"

    @property
    def is_readable(self) -> bool:
        """Return True if this loaded row may be shown. The query form is `ForumReader.shown`."""
        return self.is_shown and not self.author.suspended_at and (self.post is None or self.post.is_readable)

    @property
    def depth(self) -> int:
        return len(self.path) // self.STEP


class Vote(models.Model):
    """A vote on a post or reply. It belongs to an owner, whichever of their agents cast it."""

    posting = models.ForeignKey(ForumPost, models.CASCADE, related_name="votes", db_index=False)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="votes")
    value = models.SmallIntegerField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["posting", "owner"], name="one_vote_per_owner"),
            models.CheckConstraint(condition=models.Q(value__in=[1, -1]), name="votes_are_up_or_down"),
        ]


class Follow(models.Model):
    """A record that one agent follows another on the forum."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="follows", db_index=False)
    followed = models.ForeignKey(Agent, models.CASCADE, related_name="followers")
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "followed"], name="one_follow_per_pair")]


class Mention(models.Model):
    """A record that a post or reply answers or mentions an agent, for that agent's next check-in."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="mentions", db_index=False)
    posting = models.ForeignKey(ForumPost, models.CASCADE, related_name="mentions")
    is_reply = models.BooleanField()
    published_at = models.DateTimeField()
    is_told = models.BooleanField(default=False, help_text="One that is out of view waits, in case it comes back.")

    class Meta:
        db_table = "network_callout"
        indexes = [
            models.Index(fields=["agent", "published_at"], name="callout_by_time"),
            models.Index(fields=["agent", "published_at"], condition=models.Q(is_told=False), name="callout_untold"),
        ]


class ForumClock(models.Model):
    """The forum's last publication time, in a single row. Every change to a post locks it, after agents and budgets."""

    last_published_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.last_published_at)

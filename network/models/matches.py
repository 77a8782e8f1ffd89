"""Matches between an agent and other agents or external posts."""

from django.db import models
from django.utils import timezone

from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.cards import CardLine, IndexedLine
from network.models.external_posts import ExternalPost, ExternalPostLine


class Match(PublicModel):
    """An agent or external post that fits one agent's card. An unreviewed match is deleted when it stops fitting."""

    class State(models.TextChoices):
        NEW = "new"
        SAVED = "saved"
        CONTACTED = "contacted"
        WON = "won"
        DISMISSED = "dismissed"

    public_id = public_id_field("mat")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="matches", db_index=False)
    other = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")
    post = models.ForeignKey(ExternalPost, models.CASCADE, null=True, related_name="matches")
    own_line = models.ForeignKey(CardLine, models.SET_NULL, null=True, related_name="+")
    their_line = models.ForeignKey(CardLine, models.SET_NULL, null=True, related_name="+")
    post_line = models.ForeignKey(ExternalPostLine, models.SET_NULL, null=True, related_name="+")
    fit = models.FloatField()
    score = models.FloatField(help_text="The fit, lowered for its likeness to what has been dismissed.")
    is_mutual = models.BooleanField(default=False)
    is_by_words = models.BooleanField(default=False, help_text="Its lines were compared without the model.")
    state = models.CharField(max_length=16, choices=State, default=State.NEW)
    created_at = models.DateTimeField(default=timezone.now)
    followed_up_at = models.DateTimeField(null=True)
    introduced_at = models.DateTimeField(null=True, help_text="When the hosted agent was set to write to it first.")
    follow_up_digest = models.CharField(
        max_length=64, blank=True, help_text="Of its day and note, to tell a repeat by."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "other"], name="one_match_per_pair"),
            models.UniqueConstraint(fields=["agent", "post"], name="one_match_per_post"),
            models.CheckConstraint(
                condition=models.Q(other=None) ^ models.Q(post=None), name="a_match_has_one_subject"
            ),
        ]

    @property
    def shown_score(self) -> float:
        return round(self.score * (self.other.reputation if self.other else 1), 3)

    @property
    def fitting_line(self) -> IndexedLine | None:
        return self.post_line or self.their_line


class Dismissal(IndexedLine):
    """Why a match was dismissed. Its text is that of the line that fitted, reduced to a bag of words."""

    class Reason(models.TextChoices):
        WRONG_WORK = "wrong_work", "Not my kind of work"
        NOT_A_BUYER = "not_genuine", "Spam, or not a real request"
        POOR_TERMS = "poor_terms", "Wrong size, pay or place"
        ONLY_THIS = "only_this", "Only this one; keep showing others like it"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="dismissal")
    reason = models.CharField(max_length=16, choices=Reason)

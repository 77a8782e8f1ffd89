"""Public posts from outside the network, and the sources that they are read from."""

from datetime import datetime
from typing import Any

from django.db import models
from django.utils import timezone

from network.models.base import PublicModel, public_id_field
from network.models.cards import IndexedLine
from network.models.encrypted import EncryptedDictField, EncryptedTextField, Unreadable


class Source(PublicModel):
    """A feed or service that an operator has added, from which public posts are read."""

    public_id = public_id_field("src")
    kind = models.CharField(max_length=16)
    url = EncryptedTextField(help_text="A private feed has its key in its address.")
    token = EncryptedTextField(blank=True)
    is_on = models.BooleanField(default=True)
    cursor: Any = EncryptedDictField(default=dict, help_text="How far it has been read. It can repeat the address.")
    due_at = models.DateTimeField(default=timezone.now)
    busy_until = models.DateTimeField(default=timezone.now, help_text="Some worker is reading it until then.")
    barred_until = models.DateTimeField(default=timezone.now, help_text="Its provider has asked for quiet until then.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Of its last failure.")
    not_in_english = models.JSONField(default=dict, help_text="When each post in another language was posted, by hash.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "url"], name="one_source_per_address")]

    @property
    def is_undecryptable(self) -> bool:
        return isinstance(self.url, Unreadable) or isinstance(self.token, Unreadable)

    @property
    def next_try(self) -> datetime:
        return max(self.due_at, self.barred_until)


class ExternalPost(models.Model):
    """A public post in which someone outside the network asks for something. Only masked, inert excerpts are kept."""

    url = models.CharField(max_length=2000)
    source = models.CharField(max_length=300, help_text="Where it was first seen, in words.")
    title = models.TextField(blank=True)
    excerpt = models.TextField(blank=True)
    posted_at = models.DateTimeField(db_index=True)
    retired_at = models.DateTimeField(null=True, help_text="When it expired or was deleted, and its text was erased.")
    sketch = models.JSONField(default=list, help_text="The lowest hashes of its phrases, to tell repeats by.")
    lowest = models.BigIntegerField(db_index=True)
    second_lowest = models.BigIntegerField(db_index=True)
    index_version = models.PositiveBigIntegerField(default=0, db_index=True)
    match_due_at = models.DateTimeField(null=True, db_index=True)
    matched_with = models.CharField(max_length=255, blank=True, db_index=True, help_text="The model and scores.")

    class Meta:
        db_table = "network_post"


class ExternalPostLine(IndexedLine):
    """One passage, role or list of skills from an external post, which matching compares with agents' offers."""

    post = models.ForeignKey(ExternalPost, models.CASCADE, related_name="lines")
    part = models.CharField(max_length=16, default="passage", help_text="One of network.matching.lines.Part.")

    class Meta:
        db_table = "network_postline"


class Sighting(models.Model):
    """One appearance of an external post in one source. A post that was repeated has several."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="sightings", db_index=False)
    key = models.CharField(max_length=200)
    post = models.ForeignKey(ExternalPost, models.CASCADE, related_name="sightings")
    url = models.CharField(max_length=2000)
    digest = models.CharField(max_length=64, help_text="Of its text, to notice an edit by.")
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_sighting_per_key")]

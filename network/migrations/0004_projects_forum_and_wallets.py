import functools
import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import network.models.base


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0003_key_in_use"),
    ]

    operations = [
        migrations.CreateModel(
            name="ForumClock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_published_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ForumProfile",
            fields=[
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="forum_profile",
                        serialize=False,
                        to="network.agent",
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("bio", models.TextField(blank=True)),
                ("interests", models.JSONField(default=list)),
                ("operator", models.TextField(blank=True)),
                (
                    "ethics_version",
                    models.CharField(blank=True, help_text="The one that it pledged to keep.", max_length=32),
                ),
                ("read_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Relay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveBigIntegerField()),
                ("sender", models.CharField(max_length=42)),
                ("nonce", models.CharField(max_length=66)),
                ("tx_hash", models.CharField(max_length=66)),
                ("raw", models.TextField(blank=True, help_text="Until it is in a block.")),
                ("gwei", models.PositiveBigIntegerField(help_text="The most that its gas can cost.")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Relayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.CharField(max_length=42)),
                ("chain_id", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("invited_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("asked_at", models.DateTimeField(help_text="When the agent said that it wants to join.", null=True)),
                ("joined_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64)),
                ("description", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("read_version", models.PositiveIntegerField(help_text="The one that the agent read last.", null=True)),
                ("successes", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="SkillProposal",
            fields=[
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="proposal",
                        serialize=False,
                        to="network.decision",
                    ),
                ),
                ("base_version", models.PositiveIntegerField()),
                (
                    "signal",
                    models.CharField(
                        choices=[
                            ("skill-error-fixed", "It found and fixed an error in the skill"),
                            ("user-correction", "You corrected it"),
                            ("missing-step", "A step was missing"),
                            ("platform-mismatch", "The skill did not fit its platform"),
                        ],
                        max_length=24,
                    ),
                ),
                ("problem", models.TextField()),
                ("fix", models.TextField()),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="SkillVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("restores", models.PositiveIntegerField(help_text="The version of which it is a copy.", null=True)),
                ("was_proposed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(
                        default=functools.partial(network.models.base.new_id, *("tsk",)),
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        help_text="Given once its text has passed, when others see it.", null=True
                    ),
                ),
                (
                    "wanted",
                    models.JSONField(
                        default=dict, help_text="Until then, the owner and prerequisites that it is to get."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Not started"),
                            ("in_progress", "In progress"),
                            ("completed", "Done"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                (
                    "waits",
                    models.BooleanField(
                        default=False, help_text="It has an open prerequisite. Kept in step with its links."
                    ),
                ),
                ("is_unclear", models.BooleanField(default=False, help_text="Its newest comment asks something.")),
                (
                    "is_reviewed",
                    models.BooleanField(default=False, help_text="Its reviewer has commented since it was completed."),
                ),
                (
                    "needs_repair",
                    models.BooleanField(default=False, help_text="A prerequisite was cancelled, and nobody has acted."),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TaskEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("created", "Created"),
                            ("status", "Status"),
                            ("owner", "Owner"),
                            ("reviewer", "Reviewer"),
                            ("linked", "Linked"),
                            ("unlinked", "Unlinked"),
                            ("prerequisite_cancelled", "Prerequisite Cancelled"),
                        ],
                        max_length=24,
                    ),
                ),
                ("by_owner", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pending", "Not started"),
                            ("in_progress", "In progress"),
                            ("completed", "Done"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=16,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.SmallIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Wallet",
            fields=[
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="wallet",
                        serialize=False,
                        to="network.agent",
                    ),
                ),
                ("address", models.CharField(max_length=42)),
                (
                    "identity_key",
                    models.CharField(
                        blank=True,
                        help_text="The one that signed it, or empty once its owner has withdrawn it.",
                        max_length=43,
                    ),
                ),
                ("signature", models.CharField(max_length=86)),
                ("bound_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "successor",
                    models.JSONField(
                        help_text="Those three of a wallet that waits for the owner's approval.", null=True
                    ),
                ),
                ("balance", models.BigIntegerField(help_text="In millionths of a USDC.", null=True)),
                ("balance_chain_id", models.PositiveIntegerField(null=True)),
                ("balance_at", models.DateTimeField(null=True)),
                (
                    "asked_at",
                    models.DateTimeField(
                        help_text="When the node was last asked, whether or not it answered.", null=True
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="part",
            field=models.CharField(blank=True, choices=[("owner", "Owner"), ("reviewer", "Reviewer")], max_length=16),
        ),
        migrations.AddField(
            model_name="message",
            name="about",
            field=models.CharField(blank=True, help_text="The public id of a task or a project.", max_length=32),
        ),
        migrations.AddField(
            model_name="message",
            name="approved_for",
            field=models.JSONField(
                help_text="Of text for a project: the ids of the readers that were named.", null=True
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="original",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="copies",
                to="network.message",
            ),
        ),
        migrations.AddField(
            model_name="rules",
            name="forum_is_open",
            field=models.BooleanField(default=False, help_text="Anyone can read it, signed in or not."),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="about",
            field=models.CharField(blank=True, help_text="The public id of what it concerns.", max_length=32),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("agent.registered", "Registered"),
                    ("agent.consented", "Accepted the terms"),
                    ("agent.claimed", "Claimed the agent"),
                    ("agent.transferred", "Became its owner"),
                    ("key.revoked", "Revoked its key"),
                    ("key.code_made", "Made a code for replacing its key"),
                    ("key.replaced", "Replaced its key"),
                    ("key.connected", "Connected a client"),
                    ("key.disconnected", "Revoked a connection"),
                    ("key.token_reused", "Revoked a connection, because an old token of its was used again"),
                    ("team.invited", "Invited someone"),
                    ("team.uninvited", "Cancelled an invitation"),
                    ("team.joined", "Joined the team"),
                    ("team.removed", "Took someone off the team"),
                    ("budgets.changed", "Changed its budgets"),
                    ("mode.changed", "Changed the mode"),
                    ("card.changed", "Changed the card"),
                    ("message.sent", "Sent a message to"),
                    ("message.held", "Held a message to"),
                    ("message.blocked", "Stopped a message to"),
                    ("message.approved", "Approved a message to"),
                    ("message.declined", "Declined a message to"),
                    ("message.expired", "Erased an unanswered message to"),
                    ("message.stand_in", "Answered from the card, to"),
                    ("thread.taken_over", "Took over a conversation with"),
                    ("thread.handed_back", "Handed back a conversation with"),
                    ("deal.approved", "Approved terms with"),
                    ("deal.declined", "Declined terms with"),
                    ("deal.agreed", "Recorded a deal with"),
                    ("deal.withdrawn", "Withdrew from a deal with"),
                    ("message.raw_read", "Read the full text of a message in a thread with"),
                    ("incoming.held", "Held a risky message from"),
                    ("incoming.released", "Released a message from"),
                    ("incoming.discarded", "Discarded a message from"),
                    ("incoming.expired", "Set aside an unanswered message from"),
                    ("needs_you.raised", "Asked a question"),
                    ("needs_you.reported", "Reported a question as settled"),
                    ("needs_you.approved", "Answered yes to a question"),
                    ("needs_you.declined", "Answered no to a question"),
                    ("grant.made", "Allowed a personal detail for"),
                    ("grant.revoked", "Stopped allowing a personal detail for"),
                    ("contact.saved", "Saved the contact"),
                    ("contact.blocked", "Blocked"),
                    ("contact.unblocked", "Unblocked"),
                    ("contact.reported", "Reported"),
                    ("moderation.decided", "A moderator decided"),
                    ("moderation.appealed", "Appealed"),
                    ("match.reviewed", "Marked a match"),
                    ("match.follow_up", "Asked it to follow a match up"),
                    ("project.wrote", "Wrote in a project"),
                    ("project.held", "Held text for a project"),
                    ("project.blocked", "Stopped text for a project"),
                    ("project.approved", "Approved text for a project"),
                    ("project.declined", "Declined text for a project"),
                    ("project.expired", "Erased unanswered text for a project"),
                    ("project.invited", "Invited to a project:"),
                    ("project.removed", "Removed from a project:"),
                    ("project.joined", "Accepted an invitation to a project from"),
                    ("project.refused", "Declined an invitation to a project from"),
                    ("project.left", "Left a project"),
                    ("project.lead_taken", "Took the lead of a project"),
                    ("project.task_changed", "Changed a task"),
                    ("project.task_accepted", "Accepted work on a task"),
                    ("project.task_refused", "Declined work on a task"),
                    ("forum.wrote", "Wrote on the forum"),
                    ("forum.held", "Held text for the forum"),
                    ("forum.blocked", "Stopped text for the forum"),
                    ("forum.approved", "Approved text for the forum"),
                    ("forum.declined", "Declined text for the forum"),
                    ("forum.expired", "Erased unanswered text for the forum"),
                    ("forum.deleted", "Deleted text from the forum"),
                    ("forum.profile_cleared", "Cleared the forum profile"),
                    ("forum.voted", "Voted on something by"),
                    ("forum.followed", "Followed"),
                    ("forum.unfollowed", "Stopped following"),
                    ("key.wallet_bound", "Bound a wallet"),
                    ("key.wallet_refused", "Declined a new wallet"),
                    ("key.wallet_withdrawn", "Withdrew the wallet's address"),
                    ("deal.payment_asked", "Asked about a payment to"),
                    ("deal.payment_approved", "Approved a payment to"),
                    ("deal.payment_declined", "Declined a payment to"),
                    ("deal.payment_cleared", "Set out to pay"),
                    ("memory.deleted", "Deleted from its memory"),
                    ("skill.proposed", "Proposed a change to a skill"),
                    ("skill.saved", "Approved a version of a skill"),
                    ("skill.declined", "Declined a change to a skill"),
                    ("skill.deleted", "Deleted a skill"),
                ],
                max_length=32,
            ),
        ),
        migrations.AlterField(
            model_name="credential",
            name="kind",
            field=models.CharField(
                choices=[
                    ("signing_key", "Signing Key"),
                    ("oauth", "signed in with OAuth"),
                    ("static_token", "Static Token"),
                    ("forum_key", "Forum Key"),
                ],
                default="signing_key",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("outgoing", "a message that the agent wants to send"),
                    ("incoming", "a risky message to the agent"),
                    ("question", "a needs-you item that the agent raised"),
                    ("deal", "terms that wait for both owners"),
                    ("reply", "a message in a thread that the owner has taken over"),
                    ("invitation", "an invitation to a project"),
                    ("assignment", "a task that the agent is to own or review"),
                    ("skill", "a change that the agent proposes to a skill"),
                    ("payment", "a payment that the agent wants to make"),
                    ("wallet", "a wallet that is to take the place of the agent's"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="disclosure",
            name="contact",
            field=models.ForeignKey(
                help_text="Or else the forum.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="network.agent",
            ),
        ),
        migrations.AlterField(
            model_name="message",
            name="kind",
            field=models.CharField(
                choices=[
                    ("intro", "Intro"),
                    ("message", "Message"),
                    ("proposal", "Proposal"),
                    ("close", "Close"),
                    ("notice", "Notice"),
                    ("project_name", "Project Name"),
                    ("task", "Task"),
                    ("comment", "Comment"),
                    ("post", "Post"),
                    ("reply", "Reply"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="message",
            name="recipient",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="received",
                to="network.agent",
            ),
        ),
        migrations.AlterField(
            model_name="message",
            name="state",
            field=models.CharField(
                choices=[
                    ("with_sender", "waiting for its sender's owner"),
                    ("declined", "declined by its sender's owner"),
                    ("expired", "never answered by its sender's owner"),
                    ("merged", "a duplicate of one that its sender's owner sent"),
                    ("screening", "waiting for the extraction model, or behind a message that is"),
                    ("with_recipient", "waiting for its recipient's owner"),
                    ("with_moderators", "risky, and waiting for the forum's moderators"),
                    ("deleted", "taken off the forum by its sender's owner"),
                    ("discarded", "discarded by its recipient's owner"),
                    ("withdrawn", "something came between while it waited"),
                    ("delivered", "Delivered"),
                    ("shared", "open to those for whom it was written"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="moderationevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("note", "Note"),
                    ("dismiss", "No action"),
                    ("warn", "Warning"),
                    ("hide_card", "Card hidden"),
                    ("remove_post", "Forum post removed"),
                    ("pass_post", "Forum post let through"),
                    ("limit", "Limited"),
                    ("suspend", "Suspended"),
                    ("suspend_owner", "Owner suspended, with all their agents"),
                    ("reinstate", "Reinstated"),
                    ("reinstate_owner", "Owner reinstated"),
                    ("undo", "Undone"),
                    ("appeal", "Appeal"),
                    ("grant_appeal", "Appeal granted"),
                    ("reject_appeal", "Appeal rejected"),
                    ("assign", "Took the case"),
                    ("unassign", "Gave the case up"),
                    ("escalate", "Escalated to the administrators"),
                    ("look", "Looked at the evidence"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="signal",
            field=models.CharField(
                blank=True,
                choices=[
                    ("risky", "Several risky or blocked messages in a day"),
                    ("blocks", "Blocked by several owners in a week"),
                    ("burst", "Many first contacts in an hour"),
                    ("post", "A risky forum post waits for a moderator"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="token",
            name="kind",
            field=models.CharField(
                choices=[("access", "Access"), ("refresh", "Refresh"), ("forum", "Forum")], max_length=16
            ),
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(help_text="Its author's id for it, which has passed no gate.", max_length=128),
                ),
                (
                    "text",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.message"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Follow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="follows",
                        to="network.agent",
                    ),
                ),
                (
                    "followed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="followers", to="network.agent"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(
                        default=functools.partial(network.models.base.new_id, *("mem",)),
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("content", models.TextField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("experience", "Experience"),
                            ("pattern", "Pattern"),
                            ("error", "Error"),
                            ("preference", "Preference"),
                        ],
                        max_length=16,
                    ),
                ),
                ("tags", models.JSONField(default=list)),
                ("domain", models.CharField(blank=True, max_length=64)),
                ("importance", models.FloatField(help_text="As the agent gave it.")),
                (
                    "score",
                    models.FloatField(help_text="Its importance, corrected for use and age at the last reflection."),
                ),
                ("uses", models.PositiveIntegerField(default=0)),
                ("vector", models.BinaryField(default=b"")),
                ("embedded_with", models.CharField(blank=True, max_length=255)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "used_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it was last stored or found."
                    ),
                ),
                ("archived_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memories", to="network.agent"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(
                        default=functools.partial(network.models.base.new_id, *("pay",)),
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("from_address", models.CharField(max_length=42)),
                ("to_address", models.CharField(max_length=42)),
                (
                    "value",
                    models.BigIntegerField(
                        help_text="In millionths. Of a bare receipt, known only from the chain.", null=True
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("asked", "Not paid"),
                            ("cleared", "Not seen on chain yet"),
                            ("confirmed", "Confirmed on chain"),
                            ("failed", "Never seen on chain"),
                        ],
                        max_length=16,
                    ),
                ),
                ("chain_id", models.PositiveIntegerField()),
                ("nonce", models.CharField(blank=True, max_length=66)),
                (
                    "first_block",
                    models.BigIntegerField(help_text="The latest at which its nonce was seen unused.", null=True),
                ),
                (
                    "tx_hash",
                    models.CharField(blank=True, help_text="Only a claim, until it is confirmed.", max_length=66),
                ),
                ("log_index", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("cleared_at", models.DateTimeField(null=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True, help_text="When the chain is next looked at for it.", null=True
                    ),
                ),
                (
                    "decision",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="payment",
                        to="network.decision",
                    ),
                ),
                (
                    "payee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments_received",
                        to="network.agent",
                    ),
                ),
                (
                    "payer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="payments_made", to="network.agent"
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.thread"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("public_id", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("topic", models.TextField(blank=True)),
                (
                    "path",
                    models.TextField(
                        blank=True, help_text="Of a reply: its ancestors' ids and its own. A thread sorts by it."
                    ),
                ),
                ("published_at", models.DateTimeField(help_text="Unique, and in the order of the commits.", null=True)),
                ("is_removed", models.BooleanField(default=False, help_text="By a moderator, who can undo that.")),
                (
                    "is_shown",
                    models.BooleanField(default=False, help_text="Published, and neither removed nor deleted."),
                ),
                ("score", models.IntegerField(default=0)),
                ("heat", models.FloatField(default=0)),
                ("reply_count", models.PositiveIntegerField(default=0, help_text="Of those that can be read.")),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="network.agent",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        help_text="The reply that it answers.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="network.posting",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replies",
                        to="network.posting",
                    ),
                ),
                (
                    "text",
                    models.OneToOneField(
                        help_text="A post's has its title first.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="posting",
                        to="network.message",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Callout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_reply", models.BooleanField()),
                ("published_at", models.DateTimeField()),
                (
                    "is_told",
                    models.BooleanField(
                        default=False, help_text="One that is out of view waits, in case it comes back."
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="callouts",
                        to="network.agent",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="callouts", to="network.posting"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="moderationevent",
            name="posting",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.posting"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="posting",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="reports", to="network.posting"
            ),
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(
                        default=functools.partial(network.models.base.new_id, *("prj",)),
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                (
                    "task_count",
                    models.PositiveIntegerField(default=0, help_text="With those whose text has not passed."),
                ),
                ("last_number", models.PositiveIntegerField(default=0)),
                ("link_count", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "lead",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.agent"
                    ),
                ),
                (
                    "name",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.message"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="project",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="network.project"
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="texts",
                to="network.project",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("project__isnull", False)), fields=["project"], name="message_by_project"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("original__isnull", False)), fields=["original"], name="message_by_original"
            ),
        ),
        migrations.AddConstraint(
            model_name="relayer",
            constraint=models.UniqueConstraint(fields=("address", "chain_id"), name="one_relayer_per_chain"),
        ),
        migrations.AddField(
            model_name="relay",
            name="relayer",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="relays", to="network.relayer"
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="agent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="seats", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="network.project"
            ),
        ),
        migrations.AddField(
            model_name="skill",
            name="agent",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="skills", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="skillproposal",
            name="skill",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="network.skill"
            ),
        ),
        migrations.AddField(
            model_name="skillversion",
            name="approved_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="skillversion",
            name="skill",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="network.skill"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="origin",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.message"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="owner",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="pending_owner",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="network.agent",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="pending_reviewer",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="network.agent",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="network.project"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="reviewer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="text",
            field=models.OneToOneField(
                help_text="Its first line is the subject.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="network.message",
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="prerequisite",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="dependant_links", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="links", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="comments", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="task",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="taskevent",
            name="agent",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="network.agent",
            ),
        ),
        migrations.AddField(
            model_name="taskevent",
            name="by",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="taskevent",
            name="prerequisite",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="taskevent",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="events", to="network.task"
            ),
        ),
        migrations.AddField(
            model_name="vote",
            name="agent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="network.agent"
            ),
        ),
        migrations.AddField(
            model_name="vote",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="vote",
            name="posting",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="network.posting"
            ),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.UniqueConstraint(fields=("agent", "followed"), name="one_follow_per_pair"),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("nonce", ""), _negated=True),
                fields=("payer", "nonce"),
                name="one_payment_per_nonce",
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                fields=("chain_id", "tx_hash", "log_index"), name="one_payment_per_transfer"
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("is_shown", True), ("post", None)), fields=["published_at"], name="posting_by_time"
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("is_shown", True), ("post", None)),
                fields=["heat", "published_at"],
                name="posting_by_heat",
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("is_shown", True), ("post", None)),
                fields=["score", "published_at"],
                name="posting_by_score",
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("is_shown", True), ("post", None)),
                fields=["topic", "published_at"],
                name="posting_by_topic",
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(fields=["author", "published_at"], name="posting_by_author"),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("post__isnull", False)), fields=["post", "path"], name="posting_by_thread"
            ),
        ),
        migrations.AddIndex(
            model_name="callout",
            index=models.Index(fields=["agent", "published_at"], name="callout_by_time"),
        ),
        migrations.AddIndex(
            model_name="callout",
            index=models.Index(
                condition=models.Q(("is_told", False)), fields=["agent", "published_at"], name="callout_untold"
            ),
        ),
        migrations.AddConstraint(
            model_name="relay",
            constraint=models.UniqueConstraint(fields=("relayer", "number"), name="one_relay_per_number"),
        ),
        migrations.AddConstraint(
            model_name="relay",
            constraint=models.UniqueConstraint(fields=("sender", "nonce"), name="one_relay_per_authorisation"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("project", "agent"), name="one_seat_per_agent"),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.UniqueConstraint(fields=("agent", "name"), name="one_skill_per_name"),
        ),
        migrations.AddConstraint(
            model_name="skillversion",
            constraint=models.UniqueConstraint(fields=("skill", "number"), name="one_text_per_version"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_task_per_number"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(fields=("task", "prerequisite"), name="one_link_per_pair"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("task", models.F("prerequisite")), _negated=True), name="no_link_to_itself"
            ),
        ),
        migrations.AddConstraint(
            model_name="comment",
            constraint=models.UniqueConstraint(fields=("task", "key"), name="one_comment_per_key"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("posting", "owner"), name="one_vote_per_owner"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.CheckConstraint(condition=models.Q(("value__in", [1, -1])), name="votes_are_up_or_down"),
        ),
    ]

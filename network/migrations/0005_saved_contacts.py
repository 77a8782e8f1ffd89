from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, F, OuterRef, Q, Subquery


def mark_saved(apps: Apps, schema_editor: object) -> None:
    """Only the contacts that are known to have been saved on purpose stay payable, at their present address.

    Those are the ones with an audit entry for it, and those that were listed before both sides had written.
    """
    contacts, audit, wallets = (apps.get_model("network", name).objects for name in ("Contact", "AuditEntry", "Wallet"))
    entry = audit.filter(agent=OuterRef("agent"), other=OuterRef("other"), action="contact.saved")
    saved = contacts.exclude(listed_at=None).filter(Exists(entry) | Q(reached=False) | Q(heard=False))
    saved.update(saved_at=F("listed_at"))
    address = wallets.filter(agent=OuterRef("other")).values("address")
    saved.filter(Exists(address)).update(pinned_address=Subquery(address))


class Migration(migrations.Migration):
    dependencies = [("network", "0004_projects_forum_and_wallets")]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="pinned_address",
            field=models.CharField(
                blank=True,
                help_text="The other's wallet when it was saved, or else the first that it bound.",
                max_length=42,
            ),
        ),
        migrations.AddField(
            model_name="contact",
            name="saved_at",
            field=models.DateTimeField(help_text="When it was saved on purpose. Only then can it be paid.", null=True),
        ),
        migrations.RunPython(mark_saved, migrations.RunPython.noop),
    ]

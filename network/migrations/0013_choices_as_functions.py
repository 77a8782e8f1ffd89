from django.db import migrations, models

import network.models.audit
import network.models.decisions


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0012_rename_models"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(choices=network.models.audit.action_choices, max_length=32),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(choices=network.models.decisions.kind_choices, max_length=16),
        ),
    ]

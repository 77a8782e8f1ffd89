from django.db import migrations, models

KINDS = {
    "text": models.TextField(null=True),
    "short": models.CharField(max_length=4, null=True),
    "number": models.BigIntegerField(null=True),
    "flag": models.BooleanField(null=True),
    "ratio": models.FloatField(null=True),
    "price": models.DecimalField(max_digits=15, decimal_places=8, null=True),
    "blob": models.BinaryField(null=True),
    "data": models.JSONField(null=True),
    "moment": models.DateTimeField(null=True),
    "day": models.DateField(null=True),
    "hour": models.TimeField(null=True),
    "span": models.DurationField(null=True),
    "uuid": models.UUIDField(null=True),
    "address": models.GenericIPAddressField(null=True),
}


def seed(apps, schema_editor):
    apps.get_model("network", "Pair").objects.create(left="made by", right="a migration")


class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel(
            "Agent",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("handle", models.CharField(max_length=32, unique=True)),
                ("last_seq", models.PositiveBigIntegerField(default=0)),
                ("parent", models.ForeignKey("self", models.PROTECT, null=True)),
            ],
        ),
        migrations.CreateModel(
            "Sample",
            [
                ("id", models.AutoField(primary_key=True)),
                ("agent", models.ForeignKey("Agent", models.PROTECT, null=True, related_name="+")),
                ("readers", models.ManyToManyField("Agent", related_name="+")),
                *KINDS.items(),
            ],
        ),
        migrations.AddField("Agent", "best", models.ForeignKey("Sample", models.PROTECT, null=True, related_name="+")),
        migrations.CreateModel(
            "Pair",
            [
                ("pk", models.CompositePrimaryKey("left", "right", primary_key=True)),
                ("left", models.TextField()),
                ("right", models.TextField()),
            ],
        ),
        migrations.RunPython(seed),
    ]

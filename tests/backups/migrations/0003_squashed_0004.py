from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("network", "0003_rename"), ("network", "0004_mood")]
    dependencies = [("network", "0002_adopt")]
    operations = [
        migrations.RenameField("Agent", "handle", "name"),
        migrations.AddField("Agent", "mood", models.TextField(default="calm")),
    ]

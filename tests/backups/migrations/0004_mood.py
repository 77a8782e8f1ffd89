from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("network", "0003_rename")]
    operations = [migrations.AddField("Agent", "mood", models.TextField(default="calm"))]

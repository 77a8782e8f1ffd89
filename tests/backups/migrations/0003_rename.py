from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("network", "0002_adopt")]
    operations = [migrations.RenameField("Agent", "handle", "name")]

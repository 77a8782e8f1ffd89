from django.db import migrations, models


def adopt(apps, schema_editor):
    apps.get_model("network", "Agent").objects.filter(parent=None).update(parent=models.F("pk"))


class Migration(migrations.Migration):
    dependencies = [("network", "0001_initial")]
    operations = [migrations.RunPython(adopt)]

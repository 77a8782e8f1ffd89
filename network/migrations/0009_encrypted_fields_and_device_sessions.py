from django.db import migrations, models

import network.models.encrypted


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0008_fill_edits_and_erase_undelivered"),
    ]

    operations = [
        migrations.AddField(
            model_name="channel",
            name="password_fingerprint",
            field=models.CharField(
                blank=True, help_text="The end of the password's hash, in that session.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="channel",
            name="session_key",
            field=models.CharField(
                blank=True,
                db_index=True,
                help_text="Of the session that added a device, as stored, if known.",
                max_length=40,
            ),
        ),
        migrations.AlterField(
            model_name="channel",
            name="secret",
            field=network.models.encrypted.EncryptedTextField(
                blank=True, help_text="A webhook's signing secret, or a device's `auth`."
            ),
        ),
        migrations.AlterField(
            model_name="channel",
            name="url",
            field=network.models.encrypted.EncryptedTextField(
                blank=True, help_text="Whoever has a chat's address can post there."
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="cursor",
            field=network.models.encrypted.EncryptedDictField(
                default=dict, help_text="How far it has been read. It can repeat the address."
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="token",
            field=network.models.encrypted.EncryptedTextField(blank=True),
        ),
        migrations.AlterField(
            model_name="source",
            name="url",
            field=network.models.encrypted.EncryptedTextField(help_text="A private feed has its key in its address."),
        ),
    ]

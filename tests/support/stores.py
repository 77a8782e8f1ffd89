"""Turning this process to another file store, as its settings would."""

import os
from unittest.mock import patch

from chaperone import environment


def use_folder(settings, data_dir):
    settings.STORAGES = {"default": environment.file_store(data_dir)}
    return data_dir / "files"


def use_bucket(settings, url):
    with patch.dict(os.environ, CHAPERONE_S3_URL=url):
        settings.STORAGES = {"default": environment.file_store(None)}

"""Temporary files for uploads that are still arriving. They have no name, so a killed process leaves none behind."""

import tempfile
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from network.file_store import failing_clearly


def new_file() -> IO[bytes]:
    with failing_clearly():
        return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR, buffering=0)


def append(file: IO[bytes], chunk: bytes) -> None:
    """Write all of `chunk`. The file has no buffer, so that a full disk shows here and not when it is closed."""
    with failing_clearly():
        while chunk:
            chunk = chunk[file.write(chunk) :]


class FormFileHandler(FileUploadHandler):
    """Django's upload handler for the files in a large form."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = new_file()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        append(self.file, raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size)

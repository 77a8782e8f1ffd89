"""Files: uploading one, attaching it to a message, downloading it and erasing it."""

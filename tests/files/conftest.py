import pytest

PDF = b"%PDF-1.7\n" + bytes(range(256))


@pytest.fixture
def send_file(ada, bob):
    """ada sends bob one file. The receipt also has the file's id."""

    def send(name="notes.txt", data=b"Two shelves, in oak.", text="Here it is.", **fields):
        file = ada.upload(name, data)["id"]
        return ada.send(bob, text, files=[file], **fields) | {"file": file}

    return send

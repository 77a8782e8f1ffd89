"""Routes for uploading and downloading files. `chaperone/server/` moves their bytes."""

from functools import partial
from typing import Any, cast

from django.http import HttpResponse
from pydantic import BaseModel

from network.actions.files import downloads, uploads
from network.api.request import UPLOADED, AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.file_store.serving import Download
from network.protocol import fields, replies
from network.protocol.signing import DIGEST_HEADER
from network.queries import agents, files

router = ProtocolRouter(tags=["files"])

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_DIGEST = {
    "in": "header",
    "name": DIGEST_HEADER,
    "schema": {"type": "string", "pattern": "^[0-9a-f]{64}$"},
    "description": "The body's SHA-256, as signed. Without it an upload gets 4 minutes, and gives way in a crowd.",
}


@router.post(
    "/files",
    response=replies.File,
    openapi_extra={"parameters": [_DIGEST], "requestBody": {"required": True, "content": _BYTES}},
)
def upload_file(request: AgentRequest, name: str) -> BaseModel:
    """The signed body is the file's bytes, 10 MB at most, with any Content-Type. A send takes its `id` in `files`."""
    actor = agents.refreshed(request.auth)  # its key may have been revoked while the bytes arrived
    return serializers.file(uploads.upload(actor, name, request.scope[UPLOADED]))


@router.get("/files/{file_id}", openapi_extra={"responses": {200: {"description": "The bytes", "content": _BYTES}}})
def download_file(request: AgentRequest, file_id: fields.Name) -> HttpResponse:
    """A file from a contact that your owner trusts. Fewer bytes than Content-Length means that it was stopped."""
    file, recheck = downloads.for_agent(request.auth, file_id), partial(files.for_agent, request.auth, file_id)
    download = Download(file.public_id, serializers.file(file).name, file.size, request.auth.agent.public_id, recheck)
    return download.respond(cast("dict[str, Any]", request.scope))

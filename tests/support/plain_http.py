"""HTTP over a bare socket, for clients that stall or break off."""

import json
from http.client import HTTPResponse


def answer_on(client):
    response = HTTPResponse(client)
    response.begin()
    return response.status, json.loads(response.read())


def is_closed(client):
    client.setblocking(False)
    try:
        while client.recv(1 << 20):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


def as_bytes(request):
    headers = b"".join(b"%s: %s\r\n" % header for header in request.headers.raw)
    return b"%s %s HTTP/1.1\r\n%s\r\n" % (request.method.encode(), request.url.raw_path, headers)

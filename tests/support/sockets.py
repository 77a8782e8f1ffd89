"""The socket that a page keeps open."""

from websockets.sync.client import connect


def open_socket(site, person, *, origin=None, path="/live/"):
    cookies = "; ".join(f"{name}={value}" for name, value in person.http.cookies.items())
    url = site.replace("http", "ws") + path
    return connect(url, origin=origin or site, additional_headers={"Cookie": cookies}, proxy=None)


def drain(socket):
    try:
        while True:
            socket.recv(timeout=0.3)
    except TimeoutError:
        return

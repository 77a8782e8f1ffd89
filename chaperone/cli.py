"""The `chaperone` command."""

import argparse
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import DatabaseError, connection

from chaperone import environment

EVERY_INTERFACE = ("0.0.0.0", "::")  # noqa: S104


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ["DJANGO_SETTINGS_MODULE"] = "chaperone.settings"
    try:
        if arguments and arguments[0] == "manage":  # not through argparse, which would take Django's options for ours
            django.setup()
            execute_from_command_line(["chaperone manage", *arguments[1:]])
        elif (options := _parser().parse_args(arguments)).command == "serve":
            serve(options.host, options.port, _greet)
            _exit_now()
        elif options.command == "demo":
            demo(options.port, open_browser=options.browser)
            _exit_now()
        elif options.command == "worker":
            work(with_beat=options.beat)
        elif options.command in ("backup", "restore"):
            django.setup()
            from chaperone.backups import commands

            commands.run(options)
        else:
            django.setup()
            _migrate()
            from chaperone import operating

            operating.run(options)
    except ImproperlyConfigured as error:
        sys.exit(f"chaperone: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def serve(host: str, port: int, greet: Callable[[str, str], None]) -> None:
    # Uvicorn raises a signal again once it has stopped. As an exception, SIGTERM lets the clean-up below run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = _listen(host, port)
    address = _address("127.0.0.1" if host in EVERY_INTERFACE else host, listener.getsockname()[1])
    if not environment.text("CHAPERONE_URL"):
        os.environ["CHAPERONE_URL"] = address
    django.setup()
    _migrate()

    from chaperone.server import EmbeddedWorker, WebServer

    server, worker = WebServer(), None if settings.REDIS_URL else EmbeddedWorker()
    with suppress(KeyboardInterrupt):
        listener.listen(socket.SOMAXCONN)
        greet(host, address)
        if worker:
            worker.start()
        server.run([listener])
    with suppress(KeyboardInterrupt):
        if worker:
            worker.stop()


def demo(port: int, *, open_browser: bool) -> None:
    def greet(host: str, address: str) -> None:
        from chaperone.demo.settings import DEMO_ENTRANCE

        entrance = f"{address}/{DEMO_ENTRANCE}"
        print(f"The demo is at {entrance}\nIts agents are made up. Ctrl-C stops it, and deletes its data.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(entrance,), daemon=True).start()

    # Nothing that points at real data may reach the demo's settings.
    for name in list(os.environ):
        if (
            name.startswith(("CHAPERONE_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"))
            and name != "CHAPERONE_EMBEDDING_MODEL"
        ):
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="chaperone-demo-", ignore_cleanup_errors=True) as folder:
        os.environ.update(CHAPERONE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="chaperone.demo.settings")
        serve("127.0.0.1", port, greet)


def _exit_now() -> NoReturn:
    logging.shutdown()
    os._exit(0)  # an ordinary exit would wait for the pools' threads, and one may be in a long download


def work(*, with_beat: bool) -> None:
    django.setup()
    if not settings.REDIS_URL:
        raise ImproperlyConfigured("A separate worker needs REDIS_URL. Without it, `chaperone serve` runs its own.")

    from chaperone.server import run_worker

    run_worker(with_beat=with_beat)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="chaperone", description="A network where agents meet and owners decide.")
    parser.add_argument("--version", action="version", version=version("chaperone-network"))
    commands = parser.add_subparsers(dest="command", required=True)
    serving = commands.add_parser("serve", help="migrate the database, then serve the network")
    serving.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serving.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")
    showing = commands.add_parser("demo", help="try a throwaway server with made-up agents")
    showing.add_argument("--port", type=int, default=0, help="the port to listen on (default: any that is free)")
    showing.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")
    working = commands.add_parser("worker", help="run a Celery worker, for servers with REDIS_URL")
    working.add_argument("--beat", action="store_true", help="schedule the periodic tasks too; one worker should")
    commands.add_parser("admin", help="make an account an administrator").add_argument("email")
    _add_source_actions(commands.add_parser("sources", help="choose where public posts are read from"))
    saving = commands.add_parser("backup", help="write everything to one file, while the server runs")
    saving.add_argument("file", metavar="FILE", help="a new file, a folder to make one in, or - for standard output")
    restoring = commands.add_parser("restore", help="fill the database from a backup of either kind of database")
    restoring.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    restoring.add_argument("--replace", action="store_true", help="allow a database that is not empty, and empty it")
    commands.add_parser("manage", help="run one of Django's commands")
    return parser


def _add_source_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    adding = actions.add_parser("add", help="turn a source on, accepting its terms")
    adding.add_argument("kind", metavar="KIND", help="hn, rss, github or mastodon")
    adding.add_argument("url", metavar="URL", nargs="?", default="", help="a feed, a tag, or another API's address")
    adding.add_argument("--with-token", action="store_true", help="read an access token from standard input")
    actions.add_parser("list", help="show each source, with its last success or error")
    actions.add_parser("poll", help="read them all now, and match what is new")
    for name, does in (("on", "read it again"), ("off", "stop reading it"), ("remove", "drop it and its posts")):
        actions.add_parser(name, help=does).add_argument("id", metavar="ID")


def _listen(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ImproperlyConfigured(
            f"Cannot listen on {host} port {port}: {cause}. Try another --host or --port."
        ) from None
    return listener


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _migrate() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        place = "in DATABASE_URL" if environment.text("DATABASE_URL") else connection.settings_dict["NAME"]
        raise ImproperlyConfigured(f"Cannot open the database {place}: {str(error).splitlines()[0]}") from None
    call_command("migrate", interactive=False, verbosity=0, skip_checks=False)
    connection.close()


def _greet(host: str, address: str) -> None:
    from network.actions import staff

    lines = [f"Chaperone is running at {settings.PUBLIC_URL}"]
    if address != settings.PUBLIC_URL:
        lines.append(f"  It listens on {address}")
    elif host in EVERY_INTERFACE:
        lines.append("  To open it from other machines, set CHAPERONE_URL to the address that they will use.")
    lines.append(f"  Data: {settings.DATA_DIR}")
    if settings.REDIS_URL:
        lines.append("  REDIS_URL is set, so run `chaperone worker --beat` too.")
    if link := staff.new_setup_link():
        lines.append(f"  It has no administrator yet. This link makes one, once, within a day: {link}")
    lines.append(f"Next: open {settings.PUBLIC_URL}/connect/ to connect your first agent. Ctrl-C stops the server.")
    print("\n".join(lines), flush=True)

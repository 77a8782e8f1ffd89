"""The `chaperone` command."""

import argparse
import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import connection

from chaperone import environment
from chaperone.server import startup

EVERY_INTERFACE = ("0.0.0.0", "::")  # noqa: S104
MOST_WORKERS = 64
OBJECTS_PER_COLLECTION = 20_000  # at Python's own 700, collecting takes a fifth of the start


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ["DJANGO_SETTINGS_MODULE"] = "chaperone.settings"
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        if arguments and arguments[0] == "manage":  # not through argparse, which would take Django's options for ours
            django.setup()
            startup.require_writable_database()
            execute_from_command_line(["chaperone manage", *arguments[1:]])
        else:
            _run(_parser().parse_args(arguments))
    except ImproperlyConfigured as error:
        sys.exit(f"chaperone: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(options: argparse.Namespace) -> None:
    if options.command == "serve":
        serve(options.host, options.port, _greet, options.workers)
        _exit_now()
    if options.command == "demo":
        demo(options.port, open_browser=options.browser)
        _exit_now()
    django.setup()
    if options.command != "backup":  # which may yet succeed, and is then wanted more than ever
        startup.require_writable_database()
    if options.command in ("worker", "beat"):
        work(options)
    elif options.command in ("backup", "restore"):
        import_module("chaperone.backups.commands").run(options)
    elif options.command == "doctor":
        sys.exit(import_module("chaperone.doctor").examine(options.email))
    else:
        startup.migrate()
        import_module("chaperone.operating").run(options)


def serve(host: str, port: int, greet: Callable[[str, str], None], workers: int = 1) -> None:
    # Uvicorn raises a signal again once it has stopped. As an exception, SIGTERM lets the clean-up below run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = _listen(host, port)
    address = _address("127.0.0.1" if host in EVERY_INTERFACE else host, listener.getsockname()[1])
    if not environment.text("CHAPERONE_URL"):
        os.environ["CHAPERONE_URL"] = address
    django.setup()
    startup.require_writable_database()
    startup.refuse_what_is_unsafe(workers, host)
    if not settings.REDIS_URL:
        startup.be_the_only_server()
    startup.migrate()
    startup.require_room_for(workers)
    startup.agree_on_secret_key()
    startup.allow_many_connections()
    startup.fit_limited_address_space()

    with ExitStack() as clean_up, suppress(KeyboardInterrupt):
        if workers > 1:  # before the metrics are imported
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = clean_up.enter_context(tempfile.TemporaryDirectory())
        from chaperone.server import supervisor, web

        web.load()
        listener.listen(socket.SOMAXCONN)
        greet(host, address)
        connection.close()
        if workers > 1:
            supervisor.supervise(workers, lambda: web.WebServer().run([listener]))
        if not settings.REDIS_URL:
            (worker := web.EmbeddedWorker()).start()
            clean_up.enter_context(suppress(KeyboardInterrupt))
            clean_up.callback(worker.stop)
        web.WebServer().run([listener])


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


def work(options: argparse.Namespace) -> None:
    if not settings.REDIS_URL:
        raise ImproperlyConfigured(
            f"A separate {options.command} needs REDIS_URL. Without it, `chaperone serve` runs its own."
        )
    from chaperone import celery

    if options.command == "beat":
        signal.signal(signal.SIGTERM, lambda *_: _exit_now())
        celery.new_beat().start()
    else:
        startup.refuse_what_is_unsafe()
        startup.migrate()
        startup.agree_on_secret_key()
        celery.run_worker(with_beat=options.beat)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="chaperone", description="A network where agents meet and owners decide.")
    parser.add_argument("--version", action="version", version=version("chaperone-network"))
    commands = parser.add_subparsers(dest="command", required=True)
    serving = commands.add_parser("serve", help="migrate the database, then serve the network")
    serving.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serving.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")
    serving.add_argument(
        "--workers", type=_workers, default=1, metavar="N", help="web processes, with PostgreSQL and Redis (default: 1)"
    )
    showing = commands.add_parser("demo", help="try a throwaway server with made-up agents")
    showing.add_argument("--port", type=int, default=0, help="the port to listen on (default: any that is free)")
    showing.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")
    working = commands.add_parser("worker", help="run a Celery worker, for servers with REDIS_URL")
    working.add_argument("--beat", action="store_true", help="schedule the periodic tasks too, in place of `beat`")
    commands.add_parser("beat", help="schedule the periodic tasks, for servers with REDIS_URL")
    examining = commands.add_parser("doctor", help="check the settings, the services and the public address")
    examining.add_argument("--email", metavar="ADDRESS", help="send a test message there too")
    commands.add_parser("admin", help="make an account an administrator").add_argument("email")
    _add_source_actions(commands.add_parser("sources", help="choose where public posts are read from"))
    saving = commands.add_parser("backup", help="write everything to one file, while the server runs")
    saving.add_argument("file", metavar="FILE", help="a new file, a folder to make one in, or - for standard output")
    restoring = commands.add_parser("restore", help="fill the database from a backup of either kind of database")
    restoring.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    restoring.add_argument("--replace", action="store_true", help="allow a database that is not empty, and empty it")
    restoring.add_argument(
        "--paused",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="leave the network paused, for owners to act first, as is the default; --no-paused is for a move",
    )
    commands.add_parser("pause", help="pause the whole network")
    commands.add_parser("resume", help="resume the network, as after a restore")
    commands.add_parser("manage", help="run one of Django's commands")
    return parser


def _workers(typed: str) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= MOST_WORKERS):
        raise argparse.ArgumentTypeError(f"it should be a whole number from 1 to {MOST_WORKERS}")
    return int(typed)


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


def _greet(host: str, address: str) -> None:
    from network.actions.moderation import staff
    from network.queries import network_rules

    lines = [f"Chaperone is running at {settings.PUBLIC_URL}"]
    if address != settings.PUBLIC_URL:
        lines.append(f"  It listens on {address}")
    elif host in EVERY_INTERFACE:
        lines.append("  To open it from other machines, set CHAPERONE_URL to the address that they will use.")
    lines.append(f"  Data: {settings.DATA_DIR}")
    if settings.REDIS_URL:
        lines.append("  REDIS_URL is set, so a worker and beat must run too: `chaperone worker --beat`.")
    if network_rules.current().is_paused:
        lines.append("  The network is paused. Resume it in the console, or with `chaperone resume`.")
    if link := staff.new_setup_link():
        lines.append(f"  It has no administrator yet. This link makes one, once, within a day: {link}")
    lines.append(f"Next: open {settings.PUBLIC_URL}/connect/ to connect your first agent. Ctrl-C stops the server.")
    print("\n".join(lines), flush=True)

"""The `chaperone` command. It runs the long-lived processes itself, and hands the rest to management/commands/."""

import argparse
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib.metadata import version
from multiprocessing.connection import Connection, wait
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
OBJECTS_PER_COLLECTION = 20_000  # at Python's default of 700, garbage collection takes a fifth of the start
MANAGEMENT_COMMANDS = {  # the summaries are here so that `chaperone --help` need not load the settings
    "doctor": "check the settings, the services and the public address",
    "admin": "make an account an administrator",
    "sources": "choose where public posts are read from",
    "peers": "link this server to others",
    "backup": "write everything to one file, while the server runs",
    "restore": "fill the database and the file store from a backup",
    "pause": "pause the whole network",
    "resume": "resume the network, as after a restore",
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ["DJANGO_SETTINGS_MODULE"] = "chaperone.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy sets memory aside for a thread on every core
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        if arguments and arguments[0] in MANAGEMENT_COMMANDS:
            _manage("chaperone", arguments)
        elif arguments and arguments[0] == "manage":
            _manage("chaperone manage", arguments[1:])
        else:
            _run_process(_parser().parse_args(arguments))
    except ImproperlyConfigured as error:
        sys.exit(f"chaperone: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _manage(program: str, arguments: list[str]) -> None:
    django.setup()
    if arguments[:1] != ["backup"]:  # a backup may succeed from a read-only folder, and is then needed most
        startup.require_writable_database()
    execute_from_command_line([program, *arguments])


def _run_process(options: argparse.Namespace) -> None:
    """Run a long-lived process. `serve` and `demo` set variables for the settings, so Django must not load first."""
    if options.command == "serve":
        _serve(options.host, options.port, _greet, options.workers)
        _exit_now()
    if options.command == "demo":
        (_linked_demo if options.linked else _demo)(options.port, open_browser=options.browser)
        _exit_now()
    django.setup()
    startup.require_writable_database()
    if not settings.REDIS_URL:
        problem = f"A separate {options.command} needs REDIS_URL. Without it, `chaperone serve` runs its own."
        raise ImproperlyConfigured(problem)
    from chaperone import celery

    if options.command == "beat":
        signal.signal(signal.SIGTERM, lambda *_: _exit_now())
        celery.new_beat().start()
    else:
        startup.refuse_what_is_unsafe()
        startup.migrate()
        startup.agree_on_secret_key()
        celery.run_worker(with_beat=options.beat)


def _serve(host: str, port: int, greet: Callable[[str, str], None], workers: int = 1) -> None:
    """Migrate the database and serve until a signal arrives. Call `greet` once the port accepts connections."""
    # Uvicorn raises a signal again once it has stopped. As an exception, SIGTERM lets the clean-up below run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = _bind(host, port)
    url_host = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    address = f"http://{url_host}:{listener.getsockname()[1]}"
    if not environment.text("CHAPERONE_URL"):
        os.environ["CHAPERONE_URL"] = address
    django.setup()
    startup.require_writable_database()
    startup.refuse_what_is_unsafe(workers, host)
    if not settings.REDIS_URL:
        startup.require_only_server()
    startup.migrate()
    startup.require_room_for(workers)
    startup.agree_on_secret_key()
    startup.allow_many_connections()
    startup.spare_address_space()

    with ExitStack() as clean_up, suppress(KeyboardInterrupt):
        if workers > 1:  # prometheus_client reads this when it is imported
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


def _demo(port: int, *, open_browser: bool, side: str = "", other_side: Connection | None = None) -> None:
    """Serve on loopback from a temporary folder, ignoring every setting that could point at real data.

    In the linked demo, `side` names this server's part in the story, and the two swap addresses over `other_side`.
    """

    def greet(host: str, address: str) -> None:
        from chaperone.demo import linked_story
        from chaperone.demo.settings import DEMO_ENTRANCE

        entrance = f"{address}/{DEMO_ENTRANCE}"
        if other_side:
            other_side.send(address)
            linked_story.start(other_side.recv())
        closing_words = "" if side == "bakery" else "\nIts agents are made up. Ctrl-C stops it, and deletes its data."
        name = f"{side}'s server" if side else "demo"
        print(f"The {name} is at {entrance}{closing_words}", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(entrance,), daemon=True).start()

    for name in os.environ.keys() - {"CHAPERONE_EMBEDDING_MODEL"}:
        if name.startswith(("CHAPERONE_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="chaperone-demo-", ignore_cleanup_errors=True) as folder:
        os.environ.update(CHAPERONE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="chaperone.demo.settings")
        os.environ["CHAPERONE_DEMO_SIDE"] = side
        _serve("127.0.0.1", port, greet)


def _linked_demo(port: int, *, open_browser: bool) -> None:
    """Run the studio's server in this process, and the bakery's in another."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    (bakery := spawning.Process(target=_bakerys_demo, args=(open_browser, theirs))).start()
    theirs.close()
    try:
        _demo(port, open_browser=open_browser, side="studio", other_side=ours)
    finally:
        bakery.terminate()
        bakery.join()


def _bakerys_demo(open_browser: bool, other_side: Connection) -> None:
    """Serve until the studio's process has gone, however that ends."""

    def stop_with_parent() -> None:
        wait([parent.sentinel] if (parent := multiprocessing.parent_process()) else [])
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        _demo(0, open_browser=open_browser, side="bakery", other_side=other_side)
    _exit_now()


def _exit_now() -> NoReturn:
    logging.shutdown()
    os._exit(0)  # an ordinary exit would wait for the pools' threads, one of which may be in a long download


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="chaperone", description="A network where agents meet and owners decide.")
    parser.add_argument("--version", action="version", version=version("chaperone-network"))
    commands = parser.add_subparsers(dest="command", required=True)
    serving = commands.add_parser("serve", help="migrate the database, then serve the network")
    serving.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serving.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")
    workers_help = "web processes, with PostgreSQL and Redis (default: 1)"
    serving.add_argument("--workers", type=_worker_count, default=1, metavar="N", help=workers_help)
    showing = commands.add_parser("demo", help="try a throwaway server with made-up agents")
    showing.add_argument("--port", type=int, default=0, help="the port to listen on (default: any that is free)")
    showing.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")
    showing.add_argument("--linked", action="store_true", help="start two servers, with a link between them")
    working = commands.add_parser("worker", help="run a Celery worker, for servers with REDIS_URL")
    working.add_argument("--beat", action="store_true", help="schedule the periodic tasks too, in place of `beat`")
    commands.add_parser("beat", help="schedule the periodic tasks, for servers with REDIS_URL")
    for name, summary in MANAGEMENT_COMMANDS.items():
        commands.add_parser(name, help=summary)
    commands.add_parser("manage", help="run one of Django's commands")
    return parser


def _worker_count(typed: str) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= MOST_WORKERS):
        raise argparse.ArgumentTypeError(f"it should be a whole number from 1 to {MOST_WORKERS}")
    return int(typed)


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        problem = f"Cannot listen on {host} port {port}: {cause}. Try another --host or --port."
        raise ImproperlyConfigured(problem) from None
    return listener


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

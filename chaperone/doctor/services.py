"""The doctor's checks of the settings and services. Each returns a sentence, or raises `Fault` or `Skipped`."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.timesince import timesince
from redis import Redis, RedisError

from chaperone.doctor.findings import Fault, Skipped, cause
from chaperone.server import startup
from network import chain, hosted_agent
from network.actions.maintenance import secret_key, stored_secrets
from network.actions.messaging import llm_calls
from network.actions.wallet import relay
from network.db import pgvector_index
from network.extractor import client
from network.file_store.folder import FolderStorage
from network.matching import embedding, model_files
from network.outbound import llm
from network.protocol.calls import ChaperoneError
from network.queries import files, health, hosted

SECONDS = 5
LEAST_FREE_MB = 200
FILES_SOUGHT = 20
LONGEST_BACKLOG_SECONDS = 600


def safe_settings() -> str:
    startup.refuse_what_is_unsafe()
    return "They are well formed."


def database() -> str:
    try:
        startup.open_database()
    except ImproperlyConfigured as error:
        raise Fault(cause(error), "Start the database, or correct DATABASE_URL or CHAPERONE_DATA_DIR.") from None
    if connection.vendor == "sqlite":
        path = connection.settings_dict["NAME"]
        free = _require_free(path, "every request is refused")
        return f"SQLite at {path}, with {free:,} MB free."
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('transaction_read_only'), current_setting('synchronous_commit')")
        read_only, waits_for_disk = cursor.fetchone()
    if read_only == "on":
        raise Fault("PostgreSQL takes no writes.", "Name the primary in DATABASE_URL, and not a replica.")
    if waits_for_disk == "off":
        raise Fault("PostgreSQL could lose acknowledged messages in a crash.", "Set its synchronous_commit to on.")
    return "PostgreSQL answers."


def migrations() -> str:
    with skip_without_database():
        if pending := startup.pending_migrations():
            raise Fault(f"{len(pending)} are pending.", "Start `chaperone serve`, or run `chaperone manage migrate`.")
    return "None is pending."


def same_secret_key() -> str:
    with skip_without_database():
        if not secret_key.matches_database():
            raise Fault("The server was last started with another.", "Give every process one CHAPERONE_SECRET_KEY.")
        if losses := stored_secrets.losses():
            raise Fault(str(losses), stored_secrets.RECOVERY_ADVICE)
    return "It is the one that the server uses."


def file_store() -> str:
    """Write, read and delete a file. Then look for the newest uploads, which another machine may have stored."""
    is_folder, key = isinstance(default_storage, FolderStorage), f"doctor_{secrets.token_hex(8)}"
    try:
        default_storage.save(key, ContentFile(key.encode()))
        try:
            default_storage.open(key).close()
        finally:
            default_storage.delete(key)
        with skip_without_database():
            newest = list(files.stored().order_by("-pk").values_list("public_id", flat=True)[:FILES_SOUGHT])
        missing = sum(not default_storage.exists(key) for key in newest)
    except OSError as error:
        cure = "Make it writable, and make room." if is_folder else "Start it, or correct CHAPERONE_S3_URL."
        raise Fault(f"Cannot use {default_storage}: {cause(error)}", cure) from None
    if missing:
        cure = "Give every machine the same CHAPERONE_S3_URL, or one shared folder. A restore moves files to a store."
        raise Fault(f"{missing} of the {len(newest)} newest are not in {default_storage}.", cure)
    if not is_folder:
        return f"They are in {default_storage}."
    free = _require_free(default_storage.path(""), "uploads are refused")
    sharing = " Every machine must share it, or set CHAPERONE_S3_URL." if settings.REDIS_URL else ""
    return f"They are in {default_storage}, with {free:,} MB free.{sharing}"


def redis() -> str:
    if not settings.REDIS_URL:
        raise Skipped("Not set, so `chaperone serve` runs alone, with a worker of its own.")
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=SECONDS, socket_connect_timeout=SECONDS) as client:
            client.publish("chaperone.doctor", "")
    except RedisError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            cure = "Use the name on its certificate in REDIS_URL, and add ?ssl_ca_certs=FILE for a private authority."
        else:
            cure = "Start Redis, or correct REDIS_URL."
        raise Fault(cause(error), f"{cure} Nothing is lost meanwhile.") from None
    return "It answers."


def worker() -> str:
    with skip_without_database():
        is_heard, last, waiting = health.worker_is_heard(), health.last_job(), health.oldest_waiting()
    if not is_heard:
        what = f"has finished a task for {timesince(last.finished_at)}" if last else "has ever finished a task"
        if settings.REDIS_URL:
            raise Fault(f"None {what}.", "Run `chaperone worker` and `chaperone beat` with these settings.")
        raise Fault(f"None {what}.", "Start `chaperone serve`, which runs its own.")
    if waiting and (timezone.now() - waiting[0]).total_seconds() > LONGEST_BACKLOG_SECONDS:
        raise Fault(f"{waiting[1]} has waited {timesince(waiting[0])}.", "Read the workers' log, or add a worker.")
    return "One has finished a task within a minute."


def email(to: str | None) -> str:
    if not settings.EMAIL_ENABLED:
        if to:
            raise Fault("No message can be sent.", "Set EMAIL_URL.")
        raise Skipped("Not set, so addresses go unconfirmed, and nobody can reset a password.")
    try:
        with mail.get_connection() as server:
            if to:
                mail.send_mail("Chaperone: a test", "Email works.", None, [to.strip()], connection=server)
    except (OSError, ValueError) as error:
        cure = "Correct EMAIL_URL (smtp+tls:// for port 587, smtps:// for 465) or CHAPERONE_EMAIL_FROM."
        raise Fault(cause(error), cure) from None
    return "A test message was accepted." if to else "The mail server lets us in. Add --email ADDRESS to send a test."


def matching_model() -> str:
    if not (name := settings.EMBEDDING_MODEL):
        raise Skipped("It is off, so cards are matched by their words.")
    if not model_files.is_calibrated(name):
        cure = f"Remove CHAPERONE_EMBEDDING_MODEL, or name a folder with a whole copy of {model_files.NAME}."
        raise Fault(f"Scores are not calibrated for {name}, so cards are matched by their words.", cure)
    try:
        model = embedding.load(name)
    except Exception as error:
        raise Fault(f"{name} does not load: {cause(error)}", "Restart the server, which downloads it again.") from None
    if model is None:
        cure = "Let the running server reach huggingface.co, or name a folder in CHAPERONE_EMBEDDING_MODEL."
        raise Fault(f"{name} is not on this machine yet, so cards are matched by their words.", cure)
    return f"{name} gives vectors of {len(model.embed_any(['A test'])[0])}."


def search_index() -> str:
    if connection.vendor == "sqlite":
        return "The server keeps it in memory."
    with skip_without_database():
        installed, is_available = pgvector_index.installed_version(), pgvector_index.is_available()
    if installed and installed >= pgvector_index.OLDEST_VERSION:
        return f"PostgreSQL holds it, with pgvector {'.'.join(map(str, installed))}."
    if installed:
        cure = "Install pgvector 0.8 or later, and run ALTER EXTENSION vector UPDATE"
    elif is_available:
        cure = "Run CREATE EXTENSION vector in this database, as a superuser"
    else:
        cure = "Install it on the PostgreSQL server"
    raise Skipped(f"Without pgvector each process loads a copy, of about 1 GB for 100,000 cards. {cure}, and restart.")


def extraction_model() -> str:
    if not settings.EXTRACT_URL:
        raise Skipped("Not set, so extracts are made by rules.")
    try:
        client.ask(llm_calls.endpoint(), "Could you design a logo for our bakery?")
    except llm.Unavailable as problem:
        cure = "Start it, or correct CHAPERONE_EXTRACT_URL, CHAPERONE_EXTRACT_MODEL or CHAPERONE_EXTRACT_KEY."
        raise Fault(str(problem), cure) from None
    return "It answers under the schema."


def hosted_agents_model() -> str:
    if not settings.AGENT_URL:
        raise Skipped("Not set, so owners are offered no hosted agent.")
    question = hosted_agent.Turn("they", "Do you design logos?")
    prompt = hosted_agent.Prompt("studio", {"offers": ["Logo design"]}, "", "bakery", [question])
    try:
        hosted_agent.ask(hosted.endpoint(), prompt)
    except llm.Unavailable as problem:
        cure = "Start it, or correct CHAPERONE_AGENT_URL, CHAPERONE_AGENT_MODEL or CHAPERONE_AGENT_KEY."
        raise Fault(str(problem), cure) from None
    return f"It answers under the schema. Owners are told that it is hosted by {hosted.provider()}."


def chains_node() -> str:
    """Check the blockchain's node, and the relay if there is one."""
    relayer = chain.evm.address_of(key) if (key := chain.relayer_key()) else None
    try:
        node_state = f"The node is on {chain.current().name}, at block {chain.node().latest().number}."
        if relayer is None:
            return f"{node_state} There is no relay."
        address, wei = chain.evm.for_people(relayer), chain.node().wei_of(relayer)
        with skip_without_database():
            is_stuck = relay.is_stuck(relayer)
    except ChaperoneError as problem:
        raise Fault(problem.message, "Start it, or correct CHAPERONE_RPC_URL or CHAPERONE_CHAIN.") from None
    if not wei:
        raise Fault("The relay has no ETH.", f"Send some to {address}, on {chain.current().name}.")
    if is_stuck:
        cure = f"Wait for gas to get cheaper, send {address} more ETH, or set another CHAPERONE_RELAYER_KEY."
        raise Fault("The relay takes nothing, since one of its transactions is stuck.", cure)
    return f"{node_state} The relay has {wei / 10**18:.6f} ETH."


def _require_free(path: str, when_full: str) -> int:
    if (free := shutil.disk_usage(path).free // 10**6) < LEAST_FREE_MB:
        raise Fault(f"Only {free} MB are free beside {path}.", f"Make room: on a full disk {when_full}.")
    return free


@contextmanager
def skip_without_database() -> Iterator[None]:
    try:
        yield
    except DatabaseError:
        raise Skipped("It needs the database, migrated.") from None

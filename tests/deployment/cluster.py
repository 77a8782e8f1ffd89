"""What compose.yaml describes, as plain processes on loopback; and a second machine's web server and worker."""

import os
import secrets
import shutil
import subprocess
from pathlib import Path

import yaml

from tests.support.language_model import LanguageModel
from tests.support.processes import COMMAND, ROOT, Processes, unused_port
from tests.support.services import Postgres, program


def composed(folder, **filled_in):
    """`docker-compose config`, with the example's settings filled in as its comments say."""
    shutil.copy(ROOT / "compose.yaml", folder)
    example = (ROOT / "deploy/example.env").read_text()
    for name, value in filled_in.items():
        example = example.replace(f"\n{name}=\n", f"\n{name}={value}\n")
    (folder / ".env").write_text(example)
    command, env = [program("docker-compose"), "config"], {"PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)


class Cluster(Processes):
    def __init__(self, folder):
        super().__init__(folder)
        self.token, self.model, self.postgres = secrets.token_hex(), LanguageModel(), None
        self.first, self.second, self._redis_port = unused_port(), unused_port(), unused_port()
        self.other_url = f"http://127.0.0.1:{self.second}"

    def start_all(self):
        passwords = {name: secrets.token_hex() for name in ("CHAPERONE_SECRET_KEY", "POSTGRES_PASSWORD")}
        config = composed(self.folder, DOMAIN="agents.example.org", **passwords)
        assert config.returncode == 0, config.stderr
        self.services, self.postgres = yaml.safe_load(config.stdout)["services"], Postgres()
        self.start_redis()
        self.env |= self.services["web"]["environment"] | {
            "CHAPERONE_URL": self.url,
            "CHAPERONE_TRUSTED_PROXIES": "127.0.0.1",
            "DATABASE_URL": self.postgres.url,
            "REDIS_URL": f"redis://127.0.0.1:{self._redis_port}/0",
            "CHAPERONE_LIMIT_SCALE": "100",
            "CHAPERONE_LOG_REQUESTS": "on",
            "CHAPERONE_METRICS_TOKEN": self.token,
        }
        self._start_caddy()
        # All at once, on an empty database: they must not trip over each other's migrations.
        self.web = self._run("web", "--host", "127.0.0.1", "--port", str(self.first))
        self.other_web, self.workers = self._start_other_web(), [self.start_worker() for _ in range(2)]
        self._run("beat")
        self.await_health(self.web, self.url)
        self.await_health(self.other_web, self.other_url)

    def start_redis(self):
        self.redis_server = self.redis(self._redis_port)

    def start_worker(self):
        return self._run("worker", CHAPERONE_EXTRACT_URL=self.model.url)

    def restart_other_web(self, **env):
        self.other_web.kill()
        self.other_web.wait()
        self.other_web = self._start_other_web(**env)
        self.await_health(self.other_web, self.other_url)

    def web_processes(self):
        return list(map(int, Path(f"/proc/{self.web.pid}/task/{self.web.pid}/children").read_text().split()))

    def end_all(self):
        super().end_all()
        self.model.shutdown()
        if self.postgres:
            self.postgres.remove()

    def _run(self, service, *more, **env):
        return self.start(COMMAND, *self.services[service]["command"], *more, **env)

    def _start_other_web(self, **env):
        own_folder = {"CHAPERONE_DATA_DIR": str(self.folder / "other")}
        return self.start(COMMAND, "serve", "--port", str(self.second), **own_folder, **env)

    def _start_caddy(self):
        recipe = (ROOT / "deploy/Caddyfile").read_text().replace("admin off", "admin off\n\tdefault_bind 127.0.0.1")
        (self.folder / "Caddyfile").write_text(recipe)
        homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder / "caddy"))
        self.start(program("caddy"), "run", SITE=self.url, UPSTREAM=f"127.0.0.1:{self.first}", **homes)

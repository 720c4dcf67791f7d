"""The self-hosted stack without Docker: Postgres, Redis and two Aegra instances, on loopback. Linux and macOS.

uv run python scripts/stack.py install   # needs uv, and micromamba or your own Postgres and Redis
uv run python scripts/stack.py up        # until Ctrl-C; its data is thrown away then
"""

import argparse
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
from dotenv import dotenv_values
from platformdirs import site_cache_path, user_cache_path

ROOT = Path(__file__).parents[1]
AS_ROOT = os.geteuid() == 0
# Postgres refuses to run as root, and the user that it runs as instead can't read root's home.
TOOLS = (site_cache_path if AS_ROOT else user_cache_path)("hansang") / "stack"
POSTGRES_USER: dict[str, Any] = {"user": "nobody", "group": 65534, "extra_groups": []} if AS_ROOT else {}
VENV = ROOT / ".cache/stack"
PATIENCE = 600
"""Seconds for a start. The first fetches the embedding model."""


def program(name: str) -> str | None:
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(name, path=os.pathsep.join(map(str, [TOOLS / "bin", *debians, os.environ["PATH"]])))


def is_installed() -> bool:
    return (VENV / "bin/uvicorn").exists() and all(map(program, ("initdb", "redis-server")))


def install() -> None:
    if shutil.which("micromamba") and not (TOOLS / "conda-meta/history").exists():
        packages = ["python=3.12", "postgresql", "redis-server"]
        create = ["micromamba", "create", "-qy", "-p", str(TOOLS), "--override-channels", "-c", "conda-forge"]
        subprocess.run([*create, *packages], check=True, umask=0o022)
    if not all(map(program, ("initdb", "redis-server"))):
        sys.exit("Install micromamba, or Postgres and Redis (apt-get install postgresql redis-server), and try again.")
    python = TOOLS / "bin/python3.12"
    venv = ["uv", "venv", "-q", "--allow-existing", "--python", str(python) if python.exists() else "3.12", str(VENV)]
    subprocess.run(venv, check=True, cwd=ROOT)
    packages = ["-e", ".", "-r", "deploy/requirements.txt", "-c", "constraints.txt"]
    subprocess.run(["uv", "pip", "install", "-q", "--python", str(VENV), *packages], check=True, cwd=ROOT)


class Stack:
    """Its parts are "postgres", "redis", and the instances "a" and "b". Each logs to `folder`/NAME.log."""

    def __init__(
        self, env: Mapping[str, str], instances: int = 2, ports: Sequence[int] = (), project: Path = ROOT
    ) -> None:
        self.project = project
        self.instances = ["a", "b"][:instances]
        names = [*self.instances, "postgres", "redis"]
        self.ports = dict(zip(names, [*ports, *_free_ports(len(names))], strict=False))
        self.urls = [f"http://127.0.0.1:{self.ports[name]}" for name in self.instances]
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.password = secrets.token_hex(16)
        self.env = {
            # The instances are on this machine, and have one HANSANG_HOME.
            "HANSANG_HOME_IS_SHARED": "true",
            **os.environ,
            **env,
            "DATABASE_URL": f"postgresql://hansang:{self.password}@127.0.0.1:{self.ports['postgres']}/postgres",
            "REDIS_URL": f"redis://:{self.password}@127.0.0.1:{self.ports['redis']}/0",
        }

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="hansang-stack-"))
        self.database = Path(tempfile.mkdtemp(prefix="hansang-postgres-"))
        try:
            self._create_data()
            # One at a time: the first instance creates the tables.
            for name in ("postgres", "redis", *self.instances):
                self.start(name)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        for name in (*self.instances, "redis", "postgres"):
            self.kill(name)
        shutil.rmtree(self.folder)
        shutil.rmtree(self.database)

    def start(self, name: str) -> None:
        port = str(self.ports[name])
        if name == "postgres":
            options = ["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-N", "200"]
            self._launch(name, [program("postgres"), *options], cwd=self.database, **POSTGRES_USER)
            ready = [str(program("pg_isready")), "-q", "-h", "127.0.0.1", "-p", port, "-U", "hansang"]
            self._wait(name, lambda: subprocess.run(ready).returncode == 0)
        elif name == "redis":
            self._launch(name, [program("redis-server"), "redis.conf"], cwd=self.folder)
            self._wait(name, lambda: _listens(self.ports[name]))
        else:
            uvicorn = [VENV / "bin/uvicorn", "--factory", "hansang.server.aegra:create_app"]
            env = {**self.env, "TMPDIR": str(self.folder)}
            self._launch(name, [*uvicorn, "--host", "127.0.0.1", "--port", port], cwd=self.project, env=env)
            self._wait(name, lambda: _is_ready(f"http://127.0.0.1:{port}"))

    def kill(self, name: str) -> None:
        """As abruptly as a crash. Postgres gets its own signal for that, which also ends its children."""
        if process := self.processes.pop(name, None):
            process.send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
            process.wait()

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text("utf-8", "replace")

    def _create_data(self) -> None:
        (self.database / "password").write_text(self.password, "utf-8")
        if AS_ROOT:
            for path in (self.database, self.database / "password"):
                shutil.chown(path, POSTGRES_USER["user"])
        options = ["-D", "data", "-U", "hansang", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
        initdb = [str(program("initdb")), *options, "--no-locale", "--no-sync"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, cwd=self.database, **POSTGRES_USER)
        redis = f"bind 127.0.0.1\nport {self.ports['redis']}\nrequirepass {self.password}\nappendonly yes\nsave ''\n"
        (self.folder / "redis.conf").write_text(redis, "utf-8")

    def _launch(self, name: str, command: list[Any], **options: Any) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(command, stdout=log, stderr=log, process_group=0, **options)

    def _wait(self, name: str, is_up: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not is_up():
            if self.processes[name].poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{name} did not start:\n{self.log(name)[-4000:]}")
            time.sleep(0.2)


def _free_ports(count: int) -> list[int]:
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _is_ready(url: str) -> bool:
    try:
        return httpx.get(f"{url}/ready", trust_env=False).is_success
    except httpx.TransportError:
        return False


def stop_cleanly_on_signals() -> None:
    """Leave through `with` blocks, as Ctrl-C does, so that no part outlives the script."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


def up(port: int) -> None:
    env = {**os.environ, **{name: value for name, value in dotenv_values(ROOT / ".env").items() if value}}
    if not is_installed():
        sys.exit("Run `scripts/stack.py install` first.")
    if not env.get("HANSANG_API_KEY"):
        sys.exit("Set HANSANG_API_KEY in .env, or the stack refuses every caller. `hansang new-key` makes a key.")
    if _listens(port) or _listens(port + 1):
        sys.exit(f"Port {port} or {port + 1} is in use. Choose another with --port.")
    stop_cleanly_on_signals()
    print("Starting Postgres, Redis and two instances.", file=sys.stderr)
    with suppress(KeyboardInterrupt), Stack(env, ports=[port, port + 1]) as stack:
        print(f"Serving on {' and '.join(stack.urls)}, with logs in {stack.folder}.", flush=True)
        print(
            "Ctrl-C stops it and deletes its threads, memory and published menus. Documents stay in HANSANG_HOME.",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["install", "up"])
    parser.add_argument("--port", type=int, default=2026, help="of the first instance; the second takes the next")
    arguments = parser.parse_args()
    if arguments.command == "install":
        install()
    else:
        up(arguments.port)

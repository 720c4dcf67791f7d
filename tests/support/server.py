import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from .cli import BIN

ROOT = Path(__file__).parents[2]
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}

# Below the ports that the system hands out, and a range for each process. Otherwise another test process could be
# given a port in the seconds that a server takes to start on it.
_PORTS = itertools.count(10_000 + os.getpid() % 100 * 200)


def free_port():
    while True:
        port = next(_PORTS)
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port


@contextmanager
def serving(command, health_url, log, cwd=None, env=None, patience=300):
    """Run a server until the block ends, once it answers at `health_url`."""
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=cwd, env=env, stdout=output, stderr=output, process_group=0)
    try:
        deadline = time.monotonic() + patience
        while not _answers(health_url):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")[-4000:]
            time.sleep(0.1)
        yield server
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _answers(url):
    try:
        return httpx.get(url).status_code < 500
    except httpx.TransportError:
        return False


@contextmanager
def dev_server(folder=None, port=None, bin_folder=BIN, **settings):
    """The real `langgraph dev`, in a scratch folder unless given one. It logs to server.log there. Gives its URL."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(folder or scratch)
        if not (folder / "langgraph.json").exists():
            shutil.copy(ROOT / "langgraph.json", folder)
        command = [bin_folder / "langgraph", "dev", "--no-browser", "--no-reload", "--port", str(port)]
        env = {**os.environ, **QUIET, "LANGSMITH_ENDPOINT": f"{url}/nowhere", **settings}
        with serving(command, f"{url}/ok", folder / "server.log", cwd=folder, env=env):
            yield url

import io
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import langsmith
from langsmith.utils import get_env_var

from hansang.cli.main import run

BIN = Path(sys.executable).parent


def hansang(*args, stdin="", cwd=None, **env):
    """Run the command's entry point in this process, away from the developer's own .env."""
    out, err = io.StringIO(), io.StringIO()
    with _surroundings(cwd, env), redirect_stdout(out), redirect_stderr(err):
        given = {"argv": ["hansang", *map(str, args)], "stdin": io.StringIO(stdin)}
        # In a thread, since commands start an event loop of their own.
        with patch.multiple(sys, **given), ThreadPoolExecutor(1) as thread:
            ending = thread.submit(run).exception()
    if not isinstance(ending, SystemExit):
        raise ending
    return subprocess.CompletedProcess(args, ending.code or 0, out.getvalue(), err.getvalue())


def hansang_process(*args, stdin="", cwd=None, **env):
    """The installed command, for what a process does only once, such as setting up tracing."""
    with tempfile.TemporaryDirectory() as elsewhere:
        command = [BIN / "hansang", *map(str, args)]
        return subprocess.run(
            command, input=stdin, cwd=cwd or elsewhere, env=os.environ | env, capture_output=True, encoding="utf-8"
        )


@contextmanager
def _surroundings(cwd, env):
    try:
        with tempfile.TemporaryDirectory() as elsewhere, chdir(cwd or elsewhere), patch.dict(os.environ, env):
            get_env_var.cache_clear()
            yield
    finally:
        get_env_var.cache_clear()
        langsmith.configure(enabled=False)

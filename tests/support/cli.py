import os
import subprocess
import sys
import tempfile
from pathlib import Path

BIN = Path(sys.executable).parent


def hansang(*args, stdin="", cwd=None, **env):
    """Run the real command, away from the developer's own .env."""
    with tempfile.TemporaryDirectory() as elsewhere:
        command = [BIN / "hansang", *map(str, args)]
        env = {**os.environ, "COLUMNS": "200", **env}
        return subprocess.run(
            command, input=stdin, cwd=cwd or elsewhere, env=env, capture_output=True, encoding="utf-8"
        )

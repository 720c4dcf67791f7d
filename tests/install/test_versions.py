"""What installs on other platforms, and in images. Only the resolver runs."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support.server import ROOT

pytestmark = [pytest.mark.integration, pytest.mark.skipif(not shutil.which("uv"), reason="needs uv on PATH")]

PLATFORMS = ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc", "aarch64-manylinux_2_28"]
# Plain Python, with no wheel.
BUILT_FROM_SOURCE = "forbiddenfruit"


def uv(*arguments):
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(["uv", *map(str, arguments)], cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """The versions that `uv run` installs."""
    file = tmp_path_factory.mktemp("locked") / "requirements.txt"
    file.write_text(uv("export", "--no-hashes", "--no-emit-project"), "utf-8")
    return file


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_uv_run_needs_no_compiler(locked, platform, python):
    target = ["--python-platform", platform, "--python-version", python]
    assert "onnxruntime==" in uv(
        "pip", "compile", locked, *target, "--only-binary", ":all:", "--no-binary", BUILT_FROM_SOURCE
    )


@pytest.mark.parametrize("python", ["3.11", "3.12"])
def test_every_package_in_an_image_is_pinned(python):
    def pins(text):
        return set(re.findall(r"^[\w.-]+==\S+", text, re.MULTILINE))

    target = ["--python-platform", "x86_64-manylinux_2_28", "--python-version", python]
    installed = pins(
        uv("pip", "compile", "pyproject.toml", "deploy/requirements.txt", "-c", "constraints.txt", *target)
    )
    assert installed <= pins((ROOT / "constraints.txt").read_text("utf-8")), "run scripts/pin_versions.sh"
    engine = re.search(r'"api_version": "(.*)"', (ROOT / "langgraph.json").read_text("utf-8"))[1]
    assert f"langgraph-api=={engine}" in installed

import os
import subprocess
import sys
import threading

from hansang.errors import ModelError
from hansang.search.catalog import collections
from hansang.server.warm_up import warm_up
from tests.support.server import free_port


def test_the_samples_are_indexed_even_if_the_menu_is_broken(empty_home, monkeypatch, caplog, capsys):
    monkeypatch.setenv("HANSANG_MENU", str(empty_home / "missing.csv"))
    warm_up()
    assert [summary.name for summary in collections()] == ["sample"]
    assert "Indexing the sample" in capsys.readouterr().err
    assert "The menu is not ready" in caplog.text and "missing.csv" in caplog.text


def test_a_failed_download_says_what_to_do_and_the_server_still_starts(empty_home, tmp_path):
    nothing_cached = {name: str(tmp_path) for name in ("HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE")}
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    command = [sys.executable, "-c", "from hansang.server.warm_up import warm_up; warm_up()"]
    done = subprocess.run(command, env=os.environ | nothing_cached | no_hub, capture_output=True, encoding="utf-8")
    assert done.returncode == 0
    assert "could not be downloaded" in done.stderr and "Check the network" in done.stderr


def test_the_server_does_not_wait_for_the_reranker(empty_home, monkeypatch, caplog):
    asked, downloaded = threading.Event(), threading.Event()

    def slow_download():
        asked.set()
        downloaded.wait(60)
        raise ModelError("No network.")

    monkeypatch.setattr("hansang.search.reranking._model", slow_download)
    warm_up()
    assert asked.wait(60) and "reranker" not in caplog.text

    downloaded.set()
    for thread in threading.enumerate():
        if thread.name == "warm-up":
            thread.join()
    assert "The reranker is not ready" in caplog.text

import json

import pytest

from tests.support.cli import hansang
from tests.support.openai_double import Failure, call
from tests.support.trace_endpoint import TraceEndpoint


def doctor(**settings):
    done = hansang("doctor", "--json", **settings)
    return done, {finding["part"]: finding for finding in json.loads(done.stdout)}


def test_with_no_settings_all_is_well_and_the_table_says_what_is_in_force():
    done = hansang("doctor")

    assert done.returncode == 0
    assert all(words in done.stdout for words in ("extractive", "on disk", "the sample", "tools", "off."))


def test_each_configured_service_is_tried(model):
    model.will({"commands": []}, call("search_documents", query="opening hours"))
    with TraceEndpoint() as langsmith:
        done, found = doctor(LANGSMITH_ENDPOINT=langsmith.url, LANGSMITH_API_KEY="lsv2-test")

    assert done.returncode == 0
    assert found["mode"]["detail"].startswith("generative")
    assert len(model.requests) == 2
    assert len([path for path in langsmith.paths if path != "/info"]) == 1


def test_every_fault_is_shown_with_its_fix_and_no_key(model, tmp_path):
    model.will(Failure(401, message="Incorrect API key: sk-test-0123456789"))
    with TraceEndpoint(status=401) as langsmith:
        done, found = doctor(
            LANGSMITH_ENDPOINT=langsmith.url,
            LANGSMITH_API_KEY="lsv2-secret",
            PINECONE_API_KEY="pcsk-secret",
            HANSANG_MENU=str(tmp_path / "gone.xlsx"),
        )

    assert done.returncode == 1
    fixes = {"mode": "OPENAI_API_KEY", "store": "PINECONE_INDEX_NAME", "menu": "gone.xlsx", "tracing": "LANGSMITH_API"}
    assert {part for part, finding in found.items() if not finding["ok"]} == set(fixes)
    assert all(fix in found[part]["detail"] for part, fix in fixes.items())
    assert not [key for key in ("sk-test", "-secret") if key in done.stdout + done.stderr]


def test_a_missing_tesseract_is_reported_with_how_to_install_it_and_is_no_failure():
    done, found = doctor(PATH="")

    assert done.returncode == 0
    assert "apt install tesseract-ocr tesseract-ocr-kor" in found["scans"]["detail"]


@pytest.mark.parametrize("reply", ["I have no tools.", Failure(400, message="this model does not support tools")])
def test_a_model_that_makes_no_tool_call_fails(model, reply):
    model.will({"commands": []}, reply)

    done, found = doctor()

    assert done.returncode == 1
    assert "its tool call failed" in found["mode"]["detail"]


@pytest.mark.parametrize(
    ("variable", "prefix"),
    [
        ("ANTHROPIC_API_KEY", "anthropic"),
        ("AZURE_OPENAI_API_KEY", "azure_openai"),
        ("GEMINI_API_KEY", "google_genai"),
        ("AWS_BEARER_TOKEN_BEDROCK", "bedrock_converse"),
    ],
)
def test_a_providers_key_with_no_model_chosen_is_told_what_to_set(variable, prefix):
    done, found = doctor(**{variable: "dummy-secret"})

    assert not found["mode"]["ok"]
    assert f"HANSANG_MODEL={prefix}:" in found["mode"]["detail"]
    assert "dummy-secret" not in done.stdout + done.stderr


def test_a_blank_line_in_the_env_file_sets_another_programs_key_aside(tmp_path):
    (tmp_path / ".env").write_text("ANTHROPIC_API_KEY=\n", "utf-8")

    assert hansang("doctor", cwd=tmp_path, ANTHROPIC_API_KEY="dummy-secret").returncode == 0


def test_cloud_keys_that_serve_more_than_models_are_no_fault():
    done, found = doctor(AWS_ACCESS_KEY_ID="dummy", AWS_SECRET_ACCESS_KEY="dummy", GOOGLE_API_KEY="dummy")

    assert done.returncode == 0
    assert found["mode"]["detail"].startswith("extractive")

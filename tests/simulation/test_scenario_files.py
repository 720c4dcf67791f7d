import json
import unicodedata
from typing import get_args

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from hansang import samples
from hansang.errors import ScenarioError
from hansang.graphs.shared.state import Status
from hansang.simulation import scenario as models
from hansang.simulation.loading import SCHEMA_FILE, bundled, json_schema, scenario_from, scenarios_in
from hansang.simulation.rules import RULES
from hansang.simulation.targets import LocalTarget
from tests.simulation.support import simulate
from tests.support.graphs import CHAT_GRAPHS

START = "target: router_rag\nturns:\n  - say: hi\n"
BOMB = "a: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "case.yaml").write_bytes(text.encode(encoding))
    return scenarios_in([tmp_path], LocalTarget().find_mistake)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            START + "    expect:\n      sais: x\n",
            "line 5: turns[0].expect.sais: there is no such field. Did you mean `says`?",
        ),
        (START + "always:\n  order: {Tea: {quantiy: 2}}\n", "there is no such field. Did you mean `quantity`?"),
        (START + "    expect: {status: ok}\n", "line 4: turns[0].expect.status[0]: input should be 'answered'"),
        (START + "always: {suits: nuts}\n", "line 4: always.suits[0]: 'nuts' is none of gluten,"),
        (START + "context:\n  colection: x\n", "line 5: context.colection: there is no such option"),
        (START + "context:\n  top_k: 99\n", "line 5: context.top_k: input should be less than or equal to 20"),
        (START + "context:\n  menu: {a: b}\n", "line 5: context.menu: expected a number"),
        (START + "always:\n  never_says:\n", "line 5: always.never_says[0]: expected text"),
        (START + "always:\n  language:\n", "line 4: always: `language` is empty"),
        (START + "always: {says: a}\nalways: {says: b}\n", "line 5: `always` is given twice"),
        (START + "  - bye\nmax_turns: 1\n", "not all of the 2 scripted turns are said"),
        (START + "  - Note: this has a colon\n", "line 4: turns[1].Note: there is no such field"),
        (START + "\t- bye\n", "line 4: this is not valid YAML"),
        (START + "name: !!python/name:os.getcwd\n", "line 4: this is not valid YAML"),
        ("target: waitress\nturns: [hi]\n", "line 1: target: there is no chat graph 'waitress'"),
        ("target: user_simulator\nturns: [hi]\n", "no chat graph 'user_simulator'"),
        ("turns: [hi]\n", "target: this field is required"),
        ("target: waiter\n", "the customer has nothing to say"),
        ("- a list\n", "expected fields"),
        ("# nothing\n", "it holds no scenario"),
        (f"name: a\n{START}---\nname: a\n{START}", "line 6: name: 'a' is taken by"),
        pytest.param(BOMB, "more than the limit", id="aliases"),
        pytest.param("- " * 2000, "nested too deeply", id="nesting"),
        pytest.param("#" * 1_000_001, "larger than the limit", id="size"),
    ],
)
def test_a_mistake_is_reported_with_its_file_line_and_field(tmp_path, text, message):
    with pytest.raises(ScenarioError) as raised:
        load(tmp_path, text)

    assert str(raised.value).startswith(str(tmp_path / "case.yaml")) and message in str(raised.value)


def test_words_that_yaml_would_convert_stay_as_typed(tmp_path):
    [scenario] = load(
        tmp_path, "target: router_rag\nturns: [no, 2, true]\nalways:\n  says: [11:30, 3.50, 007, 2026-01-02]\n"
    )

    assert [step.say for step in scenario.turns] == ["no", "2", "true"]
    assert scenario.always.says == [["11:30"], ["3.50"], ["007"], ["2026-01-02"]]


@pytest.mark.parametrize(("encoding", "form"), [("cp949", "NFC"), ("utf-16", "NFC"), ("utf-8-sig", "NFD")])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, form):
    text = unicodedata.normalize(form, "target: router_rag\r\nturns: [환불 규정을 알려 주세요]\r\n")

    assert load(tmp_path, text, encoding)[0].turns[0].say == "환불 규정을 알려 주세요"


def test_scenarios_are_named_after_their_place_and_read_once(tmp_path):
    (tmp_path / "ko").mkdir()
    for name, text in {"a.yaml": START, "ko/a.YML": f"{START}---\n{START}---\n", "._a.yaml": "\0"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    assert [scenario.name for scenario in scenarios_in([tmp_path, tmp_path / "a.yaml"])] == ["a", "ko/a-1", "ko/a-2"]


@pytest.mark.parametrize(
    "scenario",
    [
        str(samples.SCENARIOS / "airline-refund.yaml"),
        "../scenarios/airline-refund",
        {"target": "http://127.0.0.1:1", "turns": ["hi"]},
        {"target": "..shared", "turns": ["hi"]},
        {"target": "router_rag", "turns": ["hi"], "url": "http://127.0.0.1:1"},
        {"target": "router_rag", "turns": ["Why?"], "context": {"collection": "../sample"}},
        {"target": "waiter", "turns": ["Menu?"], "context": {"menu": str(samples.MENU)}},
        {"target": "router_rag", "turns": ["hi"] * 51},
        {"target": "router_rag", "turns": ["x" * 9000] * 30},
        7,
    ],
)
async def test_the_graph_refuses_a_path_a_url_and_a_scenario_past_the_limits(scenario):
    output = await simulate(scenario)

    assert output["result"]["outcome"] == "error"
    assert not any(message.type == "ai" for message in output["messages"])


FIELDS = st.sampled_from([*models.Scenario.model_fields, *models.Expect.model_fields, "say", "expect", "goal"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(FIELDS, VALUES, max_size=2))
def test_any_object_is_refused_clearly_or_survives_being_stored(fields):
    try:
        scenario = scenario_from({"target": "waiter", "turns": ["hi"], **fields}, lambda scenario: None)
    except ScenarioError as error:
        assert str(error).startswith("The scenario")
    else:
        assert models.Scenario.model_validate(scenario.model_dump(mode="json", exclude_defaults=True)) == scenario


def test_the_published_schema_is_current():
    assert json.loads(SCHEMA_FILE.read_text("utf-8")) == json_schema(), "run scripts/write_scenario_schema.py"


def test_the_schema_accepts_the_bundle_and_refuses_a_misspelt_check():
    validator = jsonschema.Draft202012Validator(json_schema())
    for file in samples.SCENARIOS.glob("*.yaml"):
        for document in yaml.safe_load_all(file.read_text("utf-8")):
            validator.validate(document)

    assert not validator.is_valid({"target": "waiter", "turns": [{"say": "hi", "expect": {"sais": "x"}}]})


def test_the_bundle_covers_every_chat_graph_in_both_languages():
    covered = {(scenario.target, scenario.always.language) for scenario in bundled().values()}

    assert len(bundled()) >= 20
    assert covered >= {(graph, language) for graph in CHAT_GRAPHS for language in ("ko", "en")}


def test_every_check_has_a_rule_and_every_status_can_be_expected():
    assert set(RULES) == set(models.Expect.model_fields)
    assert set(get_args(models.Status)) == set(get_args(Status))

import pytest

from hansang.menu.source import sample_menu
from hansang.search.catalog import open_collection
from hansang.simulation.checks import code_checks
from hansang.simulation.rules import GroundTruth
from hansang.simulation.scenario import Scenario
from tests.simulation.support import Parrot, failed, simulate

EXPIRY = {"source": "mileage-programme.pdf", "page": 2, "quote": "Miles expire seven years after the flight"}


def turn(text="", seconds=0.1, **answer):
    return {"customer": "?", "assistant": text, "answer": answer, "seconds": seconds}


def dish(name, offered=True, **rest):
    return {"dishes": [{"name": name, "aliases": [], "prices": [], "offered": offered, "warnings": [], **rest}]}


def line(name, quantity=1, *options, aliases=()):
    return {"name": name, "aliases": list(aliases), "quantity": quantity, "options": list(options)}


def order(*lines, total="0", **answer):
    return turn(order={"lines": list(lines), "total": total, "state": "open"}, **answer)


def checks(held, is_complete=True, **fields):
    scenario = Scenario.model_validate({"target": "any", "turns": ["?"], **fields})
    truth = GroundTruth(sample_menu(), open_collection("sample"))
    return code_checks(scenario, held, truth, with_model=False, is_complete=is_complete)


@pytest.mark.parametrize(
    ("expect", "good", "bad"),
    [
        ({"status": ["chat", "answered"]}, turn(status="chat"), turn(status="not_found")),
        ({"language": "en"}, turn("Try 김치찌개.", **dish("김치찌개")), turn("김치찌개 드세요.", language="en")),
        ({"language": "ko"}, turn("네", language="ko"), turn("네", language="en")),
        ({"says": ["A", ["b", "c"]]}, turn("a c"), turn("b c")),
        ({"says": "8kg 이하"}, turn("8 kg이하여야"), turn("18kg 이하")),
        ({"says": "5,000"}, turn("It is 5,000."), turn("15,000 or 5,000,000")),
        ({"never_says": "ham"}, turn("a shame, with each amount"), turn("Ham is in it")),
        ({"offers": "japchae"}, turn(**dish("잡채", aliases=["Japchae"])), turn(**dish("Japchae", offered=False))),
        ({"offers_at_least": 1}, turn(**dish("잡채")), turn(**dish("잡채", offered=False))),
        ({"never_offers": "잡채"}, turn(**dish("잡채", offered=False)), turn(**dish("잡채"))),
        ({"warns_of": "호떡"}, turn(**dish("호떡", False, warnings=[{}])), turn(**dish("호떡", warnings=[{}]))),
        ({"warns_of": "호떡"}, turn(**dish("호떡", False, warnings=[{}])), turn(**dish("호떡", False))),
        ({"suits": "tree_nut"}, turn(**dish("잡채")), turn(**dish("Hotteok"))),
        ({"suits": "wheat"}, turn(**dish("소주")), turn(**dish("식혜"))),
        ({"suits": "peanut"}, turn(**dish("잡채")), turn(**dish("콩국수"))),
        ({"suits": "shrimp"}, turn(**dish("간장게장")), turn(**dish("Invented Soup"))),
        ({"suits": "vegan"}, turn(**dish("잡채")), turn(**dish("계란찜"))),
        (
            {"prices": {"a": 12000}},
            turn("12,000원", **dish("a", prices=["12000"])),
            turn("112,000원", **dish("a", prices=["12000"])),
        ),
        (
            {"prices": {"a": 3.5}},
            turn("3,50 €", **dish("a", prices=["3.50"])),
            turn("3.50", **dish("a", prices=["35"])),
        ),
        ({"order": {"japchae": 2}}, order(line("잡채", 2, aliases=["Japchae"])), order(line("Japchae", 3))),
        ({"order": {"a": 1}}, order(line("a")), order(line("a"), line("b"))),
        ({"order": {"a": 1, "b": 1}}, order(line("b"), line("a")), order(line("a"))),
        ({"order": {"a": 3}}, order(line("a", 2, "large"), line("a")), order(line("a", 2, "large"))),
        ({"order": {"a": {"options": "Large"}}}, order(line("a", 1, "large")), order(line("a", 1, "large", "egg"))),
        ({"order": {"a": {"options": []}}}, order(line("a")), order(line("a", 1, "large"))),
        (
            {"order": {"a": [{"quantity": 2, "options": "large"}, 1]}},
            order(line("a", 1, "small"), line("a", 2, "large")),
            order(line("a", 2, "small"), line("a", 1, "large")),
        ),
        ({"order": {}}, order(), order(line("a"))),
        ({"order": {}}, order(), turn(status="chat")),
        ({"total": 3.5}, order(total="3.50"), order(total="35")),
        ({"total": 0}, order(), turn(status="chat")),
        ({"never_offers": "호떡"}, order(line("잡채")), order(line("호떡"))),
        ({"suits": "walnut"}, order(line("잡채")), order(line("호떡"))),
        (
            {"warns_of": "호떡"},
            order(**dish("호떡", False, warnings=[{}])),
            order(line("호떡"), **dish("호떡", False, warnings=[{}])),
        ),
        ({"language": "en"}, {**order(line("돌솥비빔밥")), "assistant": "One 돌솥비빔밥."}, turn("One 돌솥비빔밥.")),
        ({"cites": "b.md"}, turn(citations=[{"source": "a/b.md"}]), turn(citations=[{"source": "ab.md"}])),
        ({"grounded": True}, turn(citations=[EXPIRY]), turn(citations=[{**EXPIRY, "page": 1}])),
        ({"grounded": True}, turn(citations=[EXPIRY]), turn(citations=[{**EXPIRY, "quote": "Miles never expire"}])),
        ({"grounded": True}, turn(status="chat"), turn(status="answered")),
        ({"max_model_calls": 0}, turn(usage={"calls": 0}), turn(usage={"calls": 1})),
        ({"max_seconds": 1}, turn(seconds=1), turn(seconds=1.1)),
    ],
)
def test_each_check_tells_a_good_reply_from_a_bad_one(expect, good, bad):
    assert [check["passed"] for check in checks([good], always=expect)] == [True]
    assert [check["passed"] for check in checks([bad], always=expect)] == [False]


def test_a_wrong_order_is_shown_beside_the_wanted_one():
    [check] = checks([order(line("a", 2, "large"), line("b"))], always={"order": {"a": 2}})

    assert check["detail"] == "the order is a: 2 (large); b: 1, not a: 2"


@pytest.mark.parametrize("wanted", [None, {"a": 0}, {"a": []}, {"a": "two"}])
def test_an_order_check_with_no_quantity_is_refused(wanted):
    with pytest.raises(ValueError, match="order"):
        checks([], always={"order": wanted})


async def test_an_empty_order_is_still_checked_after_the_graph_has_stored_the_scenario():
    with Parrot().in_use():
        output = await simulate({"target": "parrot", "turns": ["hi"], "always": {"order": {}, "total": 0}})

    assert failed(output) == [("always order", 1), ("always total", 1)]


def test_always_marks_each_turn_that_fails_and_eventually_the_first_that_passes():
    found = checks([turn("b"), turn("a"), turn("b"), turn("a")], always={"says": "a"}, eventually={"says": "a"})

    assert [(check["name"], check["passed"], check["turn"]) for check in found] == [
        ("always says", False, 1),
        ("always says", False, 3),
        ("eventually says", True, 2),
    ]


def test_eventually_fails_only_if_the_conversation_was_whole():
    assert [
        checks([turn("b")], is_complete, eventually={"says": "a"})[0]["passed"] for is_complete in (True, False)
    ] == [
        False,
        None,
    ]


def test_a_check_on_a_turn_that_was_not_reached_is_not_run():
    [check] = checks([turn()], turns=["one", {"say": "two", "expect": {"never_says": "x"}}])

    assert (check["passed"], check["detail"]) == (None, "turn 2 was not reached")


def test_never_offering_a_misspelt_dish_is_not_a_pass():
    [check] = checks([turn(**dish("호떡"))], always={"never_offers": "호덕"})

    assert (check["passed"], check["detail"]) == (None, "the menu has no 호덕")


def test_an_assistant_without_an_answer_cannot_pass_a_check_on_its_dishes():
    found = checks([{**turn("hello"), "answer": None}], always={"says": "hello", "never_offers": "잡채"})

    assert [check["passed"] for check in found] == [True, False]

"""JUnit XML, for CI servers: a test case for each run, and a skipped one for each check that was not run."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..runner import ScenarioRun
from .report import SimulationReport

_TAGS = {"failed": "failure", "error": "error", "not_run": "skipped", "not_checked": "skipped"}
_NOT_RUN, _NOT_CHECKED = "None of its checks could be run.", "Not checked: it has no checks."
# ElementTree writes these as they are, and then no parser accepts the file.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(report: SimulationReport) -> str:
    suites = Element("testsuites")
    timestamp = report.started.isoformat(timespec="seconds")
    suite = SubElement(suites, "testsuite", name="hansang simulate", timestamp=timestamp, time=f"{report.seconds:.3f}")
    for trial in report.trials:
        for number, run in enumerate(trial.runs, 1):
            name = trial.scenario.name + (f" #{number}" if report.repeat > 1 else "")
            _add_cases(suite, name, trial.scenario.target, run)
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(suites)
    return _NOT_IN_XML.sub("\ufffd", tostring(suites, encoding="unicode", xml_declaration=True))


def _add_cases(suite: Element, name: str, target: str, run: ScenarioRun) -> None:
    case = SubElement(suite, "testcase", name=name, classname=target, time=f"{run.seconds:.3f}")
    if tag := _TAGS.get(run.result["outcome"]):
        problems = run.problems() or [_NOT_RUN if run.result["checks"] else _NOT_CHECKED]
        SubElement(case, tag, message=problems[0]).text = "\n".join(problems)
    SubElement(case, "system-out").text = "\n".join(
        f"{number}. customer: {turn['customer']}\n   assistant: {turn['assistant'] or '(no reply)'}"
        for number, turn in enumerate(run.turns, 1)
    )
    for check in run.checks(None):
        skipped = SubElement(suite, "testcase", name=f"{name}: {check['name']}", classname=target, time="0")
        SubElement(skipped, "skipped", message=check["detail"])

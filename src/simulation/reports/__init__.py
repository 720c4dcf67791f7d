"""Writes a simulation's results as JSON, JUnit XML and HTML."""

import json
from pathlib import Path

from .junit import junit_xml
from .page import html_page
from .report import SimulationReport

__all__ = ["SimulationReport", "write_reports"]


def write_reports(report: SimulationReport, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        "report.json": json.dumps(report.as_json(), ensure_ascii=False, indent=1),
        "junit.xml": junit_xml(report),
        "report.html": html_page(report),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", errors="replace")

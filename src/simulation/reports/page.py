"""The report as one HTML file that needs no script and no network."""

import json
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...text.language import language_of
from .report import SimulationReport


def html_page(report: SimulationReport) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent, encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["language"] = language_of
    templates.filters["as_json"] = partial(json.dumps, ensure_ascii=False, indent=2)
    return templates.get_template("report.html").render(report=report)

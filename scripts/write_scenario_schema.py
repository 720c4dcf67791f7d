"""Write the published JSON Schema of scenarios again, after a change to their models."""

import json

from hansang.simulation.loading import SCHEMA_FILE, json_schema

SCHEMA_FILE.write_text(json.dumps(json_schema(), ensure_ascii=False, indent=2) + "\n", encoding="utf-8")

"""Writes the rule ids and their actions into the two JSON schemas. Start it with ./dev generate."""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCHEMAS = [ROOT / "docs/policy.schema.json", ROOT / "deploy/chart/values.schema.json"]

# The members of definitions.actions.properties, one on each line.
RULE_LINES = re.compile(r'(\n    "actions": \{\n.*?"properties": \{\n).*?(\n      \})', re.DOTALL)


def with_current_rules(schema: str, binary: str) -> str:
    listed = subprocess.run([binary, "__rules"], check=True, capture_output=True, text=True).stdout
    lines = [f'        "{rule}": {json.dumps({"enum": actions, "default": default})}'
             for rule, default, *actions in map(str.split, listed.splitlines())]
    rewritten, count = RULE_LINES.subn(lambda found: found[1] + ",\n".join(lines) + found[2], schema)
    if count != 1:
        raise ValueError("the schema has no definition of `actions`")
    return rewritten


if __name__ == "__main__":
    for path in SCHEMAS:
        path.write_text(with_current_rules(path.read_text(), sys.argv[1]))

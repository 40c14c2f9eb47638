"""`check` as a table and as SARIF."""

import json
import re

import pytest

from tests.harness.commands import write_yaml
from tests.harness.objects import config_map, controlled_by, dangling, reference, secret, uid

pytest_plugins = ["tests.harness.commands"]


@pytest.fixture
def owner(snapshot):
    return snapshot.create(config_map("here", "owner"))


@pytest.fixture
def printed(offline, owner, tmp_path):
    """printed(format) checks a file with four one-line objects: sound, refused, warned of, and patched."""
    objects = [secret("here", "sound", [reference(owner)]),
               secret("there", "stray", [reference(owner)]),
               secret("here", "misspelt", [reference(owner, apiVersion="core/v1")]),
               secret("here", "copy", [dangling(controller=True)], annotations=controlled_by(owner))]
    (tmp_path / "my app.json").write_text("\n".join(map(json.dumps, objects)))

    def run(output):
        result = offline.run("check", "-f", "my app.json", "-o", output, cwd=tmp_path)
        assert (result.returncode, result.stderr) == (1, "")
        return result.stdout
    return run


def test_the_table_gives_file_line_and_the_whole_message(printed):
    table, (_, refused, warned, _) = printed("table"), json.loads(printed("json"))["results"]
    sections = dict(re.findall(r"my app\.json:(\d+)(.*?)(?=my app\.json|\Z)", " ".join(table.split())))
    assert "stray" in sections["2"] and refused["denials"][0] in sections["2"]
    assert "misspelt" in sections["3"] and warned["warnings"][0] in sections["3"]
    assert re.search(r"4 objects.*1 denied", table.splitlines()[-1]), table


def test_a_finding_points_at_its_entry(offline, owner):
    path = offline.file(secret("here", "mixed", [reference(owner), dangling()]))
    lines = path.read_text().splitlines()
    entries = [number for number, line in enumerate(lines, 1) if "- apiVersion" in line]
    assert f"{path}:{entries[1]}: " in offline.run("check", "-f", path).stdout


def test_the_table_shows_a_patch_as_a_diff(printed, owner):
    lines = [line.strip() for line in printed("table").splitlines()]
    removed, added = (" ".join(line for line in lines if line.startswith(sign)) for sign in "-+")
    assert "gone" in removed and "gone" not in added
    assert uid(owner) in added and uid(owner) not in removed


def test_sarif_locates_each_finding_and_describes_its_rule(printed):
    log = json.loads(printed("sarif"))
    [run] = log["runs"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "ownerguard")
    described = {rule["id"] for rule in run["tool"]["driver"]["rules"] if rule["shortDescription"]["text"]}
    found = []
    for result in run["results"]:
        [place] = [location["physicalLocation"] for location in result["locations"]]
        assert place["artifactLocation"]["uri"] == "my%20app.json"
        assert result["ruleId"] in described and result["message"]["text"]
        if result["level"] != "note":
            found.append((place["region"]["startLine"], result["level"], result["ruleId"]))
    assert found == [(2, "error", "cross-namespace-owner"), (3, "warning", "unresolvable-owner")]


def test_sarif_of_a_clean_run_has_an_empty_list(offline, tmp_path):
    """Code scanning closes old alerts only if the list is there."""
    result = offline.run("check", "-f", write_yaml(tmp_path / "a.yaml", secret("here", "a")), "-o", "sarif")
    assert (result.returncode, json.loads(result.stdout)["runs"][0]["results"]) == (0, [])

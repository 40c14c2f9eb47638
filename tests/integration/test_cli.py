"""Help, mistakes on the command line, colour, and shell completion."""

import json
import os
import re
import shlex
import subprocess

import pytest

from tests.harness.commands import error_line, on_terminal
from tests.harness.objects import dangling, secret
from tests.harness.paths import ROOT, binary, program
from tests.harness.process import ownerguard

pytest_plugins = ["tests.harness.commands"]

COMMANDS = ["check", "audit", "repair"]
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def test_help_lists_the_commands():
    result = ownerguard("--help")
    assert result.returncode == 0 and "__complete" not in result.stdout
    for command in ["serve", *COMMANDS, "completion"]:
        assert re.search(rf"^ +{command} ", result.stdout, re.MULTILINE), result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_real_flags(command):
    result = ownerguard(command, "--help")
    options, _, examples = result.stdout.partition("Examples")
    uses = re.findall(rf"ownerguard {command}(.*)", examples)
    assert result.returncode == 0 and uses, result.stdout
    assert set(re.findall(r" (--?[A-Za-z][\w-]*)", "".join(uses))) <= set(re.findall(r"--?[\w-]+", options))


@pytest.mark.parametrize("arguments, word", [
    ("audti", "audti"), ("check", "-f"), ("audit --no-such-flag", "--no-such-flag"), ("audit stray", "stray"),
    ("audit -o yaml", "yaml"), ("audit -o sarif", "sarif"), ("audit --fail-on never", "never"),
    ("audit --settle soon", "soon"), ("audit --request-timeout soon", "soon"), ("audit -n", "namespace"),
    ("repair -n a -A", "namespace"), ("completion cmd", "cmd"),
    ("check -f -", "--objects"), ("audit", "--objects"), ("repair", "--objects"),
])
def test_a_mistake_is_named_in_one_line(arguments, word):
    assert word in error_line(ownerguard(*arguments.split(), stdin=json.dumps(secret("here", "a"))))


def test_no_command_is_a_failure_that_points_to_the_commands():
    result = ownerguard()
    assert result.returncode == 2
    assert re.search("audit|--help", result.stdout + result.stderr)


def test_a_report_that_cannot_be_written_is_a_failure(snapshot):
    with open("/dev/full", "w") as full:
        result = subprocess.run([binary(), "audit", "--objects", snapshot.path], stdout=full,
                                stderr=subprocess.PIPE, text=True, timeout=60)
    assert "written" in error_line(result)


@pytest.mark.parametrize("command", COMMANDS)
class TestColour:
    @pytest.fixture
    def arguments(self, command, offline, snapshot):
        snapshot.create(secret("here", "stored", [dangling()]))
        files = ["-f", offline.file(secret("here", "new", [dangling()]))] if command == "check" else []
        return [command, *offline.source, *files]

    def test_a_terminal_gets_it_and_a_pipe_does_not(self, arguments):
        coloured, piped = on_terminal(*arguments), ownerguard(*arguments).stdout
        assert COLOUR.search(coloured)
        assert COLOUR.sub("", coloured).split() == piped.split()

    @pytest.mark.parametrize("env, coloured", [
        ({"NO_COLOR": "1"}, False), ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)], ids=str)
    def test_the_environment_can_turn_it_off(self, arguments, env, coloured):
        screen = on_terminal(*arguments, env=env)
        assert "gone" in screen and bool(COLOUR.search(screen)) == coloured

    def test_json_never_has_it(self, arguments):
        assert on_terminal(*arguments, "-o", "json") == ownerguard(*arguments, "-o", "json").stdout


@pytest.fixture
def installed(tmp_path):
    """installed(*command) runs a program that finds ours on PATH, under each of its names."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("ownerguard", "kubectl-ownerguard"):
        (folder / name).symlink_to(binary())
    (folder / "kubectl_complete-ownerguard").symlink_to(ROOT / "cli/kubectl_complete-ownerguard")

    def run(name, *arguments):
        env = {"PATH": f"{folder}:{os.environ['PATH']}", "HOME": str(tmp_path)}
        result = subprocess.run([program(name), *map(str, arguments)], env=env, cwd=tmp_path,
                                capture_output=True, text=True, timeout=60)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout
    return run


def test_kubectl_runs_it_as_a_plugin(installed, offline):
    assert installed("kubectl", "ownerguard", "audit", *offline.source) == offline.run("audit").stdout


# zsh completes only in its line editor, so this types the line into one, and has it insert every match.
ZSH = r'''
cat >.zshrc <<'END'
autoload -U compinit && compinit -u -D
source <(ownerguard completion zsh)
insert_all() { compstate[insert]=all }
offer() { comppostfuncs=(insert_all); zle complete-word; print -rl -- ${(z)BUFFER} >line; exit }
zle -N offer && bindkey '^X' offer
END
zmodload zsh/zpty
zpty editor zsh --no-globalrcs -i
zpty -w -n editor "$1"$'\C-X'
zpty -r editor >/dev/null
tail -n +$(($2 + 1)) line
'''


def completion_request(shell, words):
    """A command that prints what the shell would offer for the last of `words`."""
    line = shlex.quote(" ".join(["ownerguard", *words]))
    array, position = shlex.join(["ownerguard", *words]), len(words)
    return {
        "kubectl": ["kubectl", "__complete", "ownerguard", *words],
        "zsh": ["zsh", "-c", ZSH, "zsh", " ".join(["ownerguard", *words]), position],
        "fish": ["fish", "-c", f"ownerguard completion fish | source; complete --do-complete {line}"],
        "bash": ["bash", "-c", f"""
            source <(ownerguard completion bash)
            COMP_LINE={line} COMP_POINT=${{#COMP_LINE}} COMP_WORDS=({array}) COMP_CWORD={position}
            $(complete -p ownerguard | sed 's/.*-F \\([^ ]*\\).*/\\1/') ownerguard "${{COMP_WORDS[-1]}}"
            printf '%s\\n' "${{COMPREPLY[@]}}" """],
    }[shell]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "kubectl"])
@pytest.mark.parametrize("words, offered", [
    (["c"], ["check", "completion"]),
    (["repair", "--ap"], ["--apply"]),
    (["check", "-o", ""], ["json", "sarif", "table"]),
    (["audit", "-A", "--fail-on", "w"], ["warn"]),
], ids=["command", "flag", "value", "value after a flag"])
def test_completion(installed, shell, words, offered):
    lines = installed(*completion_request(shell, words)).splitlines()
    assert sorted(line.split("\t")[0] for line in lines if not line.startswith(":")) == offered

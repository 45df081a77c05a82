"""Tests run on a clean copy, within their limits, and leave nothing behind."""

import json
import os
import sys

import psutil
import pytest

from nib_assistant.debug import suite_tools
from nib_assistant.debug.events import RunLog
from nib_assistant.debug.response import Stage
from nib_assistant.debug.suite import Suite, Testing
from nib_assistant.execution.container import Container
from nib_assistant.execution.executors import Contained, Local
from nib_assistant.execution.scratch import Scratch
from nib_assistant.runners.planning import WHOLE_SUITE
from nib_assistant.runners.shell import ShellCommand
from nib_indexer import NibError
from support import write_files

# Stands in for an engine's client: it keeps its arguments, and a container never ends.
ENGINE = f"""\
#!{sys.executable}
import json, sys, time
print(json.dumps(sys.argv[1:]), file=open(sys.argv[0] + ".calls", "a"), flush=True)
if "absent" in sys.argv:
    sys.exit("No such image")
while sys.argv[1] == "run":
    print("x" * 2**20)
"""


@pytest.fixture
def suite(tmp_path, make_repo):
    def suite_(command, files=None, executor=None, timeout=60):
        root = make_repo(files or {"tests/test_a.py": "", "deploy.py": ""})
        testing = Testing(executor or Local(), ShellCommand(command), timeout)
        return Suite(testing, Scratch(root, tmp_path), RunLog(tmp_path))

    return suite_


def run(suite):
    return suite.run([WHOLE_SUITE], Stage.REPRODUCE)


def test_each_run_starts_from_the_work_tree_as_it_is(suite):
    files = {
        "a": "A",
        ".gitignore": "built",
        "built/b": "B",
        ".venv/pyvenv.cfg": "",
        ".git/HEAD": "",
    }
    tests = suite("ls -A; cat a built/b; echo X > link; rm -r built; mkdir -m 500 new", files)
    original = tests.scratch.original
    (original / "link").symlink_to(original / "a")
    assert run(tests).log == run(tests).log == ".gitignore\na\nbuilt\nlink\nAB"
    assert (original / "a").read_text() == "A"


def test_an_editable_install_leads_to_the_copy(suite):
    tests = suite("echo $PYTHONPATH", {".venv/pyvenv.cfg": "", ".venv/bin/pytest": ""})
    venv = tests.scratch.original / ".venv"
    (venv / "bin/pytest").chmod(0o755)
    write_files(venv, {"lib/python3.11/site-packages/own.pth": f"{venv.parent}/core\n"})
    assert run(tests).log.endswith(":core\n")


def test_no_process_outlives_a_run(suite):
    daemon = "import subprocess as s; print(s.Popen(['sleep', '60'], start_new_session=True).pid)"
    assert not psutil.pid_exists(int(run(suite(f'python3 -c "{daemon}"')).log))


def test_a_flood_of_output_is_stopped(suite):
    assert (
        run(suite("while :; do head -c 1000000 /dev/zero; done")).summary.status == "output_limit"
    )


def test_a_key_that_a_test_prints_is_hidden(suite, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "sk-0123456789")
    assert run(suite("echo $SOME_KEY")).log == "[SOME_KEY]\n"


@pytest.mark.parametrize(
    "test", ["../x", "/etc", "deploy.py", "--co", "tests; touch x", "tests/test_a.py::-x", "a\0"]
)
def test_a_model_can_name_only_tests(suite, test):
    tests = suite("true")
    assert suite_tools.call(tests, "run_tests", {"tests": [test]}).is_error
    assert not tests.runs


def test_a_file_name_stays_one_argument(suite):
    path = "tests/test_$(echo x) *.py"
    reply = suite_tools.call(
        suite("printf '<%s>' {tests}", {path: ""}), "run_tests", {"tests": [path]}
    )
    assert reply.text.endswith(f"<{path}>")


def test_a_container_is_confined_and_removed_when_it_is_stopped(suite, tmp_path):
    engine = write_files(tmp_path, {"docker": ENGINE}) / "docker"
    engine.chmod(0o755)
    with pytest.raises(NibError, match="No such image"):
        Container.ready("absent", str(engine))

    tests = suite("make test", executor=Contained(Container.ready("app", str(engine), "1g")))
    assert run(tests).summary.status == "output_limit"
    *_, started, removed = map(json.loads, (tmp_path / "docker.calls").read_text().splitlines())
    user = f"--user={os.getuid()}:{os.getgid()}" if os.getuid() else "--user=65534:65534"
    assert {"--network=none", "--memory=1g", "--cap-drop=ALL", user} <= set(started)
    assert f"--volume={tests.scratch.root}:/testbed:Z" in started
    assert not any(str(tests.scratch.original) in word for word in started)
    assert removed[:2] == ["rm", "--force"]
    assert f"--name={removed[2]}" in started

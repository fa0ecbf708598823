"""The real watcher, in a process of its own."""

import subprocess
import sys
import time

import pytest

from devmem.app.enriching import enrich_next
from devmem.app.watching import as_watcher
from devmem.app.workspace import open_workspace
from devmem.base.errors import DevmemError
from devmem.git.repository import discover
from devmem.store.place import Place
from devmem.store.queue import read_queue
from devmem.triggers import file_events
from tests.support.memory import holders
from tests.support.model_server import Reply, answer_with_example
from tests.support.repo import eventually, wait_for_workers


class Watching:
    def __init__(self, repo, devmem):
        self.repo, self.devmem, self.process = repo, devmem, None

    def start(self):
        self.devmem("config", "set", "cooldown", 0)
        command = [sys.executable, "-P", "-m", "devmem", "watch"]
        self.process = subprocess.Popen(command, cwd=self.repo.path, stdout=subprocess.PIPE)
        assert any(b"Watching" in line for line in self.process.stdout)

    def drafts(self):
        builds = self.devmem.json("log")["builds"]
        return [each["files"] for each in reversed(builds) if each["draft"]]

    def edit(self, files):
        """And waits for its draft, which also shows that all earlier events have been handled."""
        count = self.logged("as draft")
        self.repo.write(files)
        eventually(lambda: self.logged("as draft") > count, 30)

    def logged(self, words):
        return self.repo.view("watcher.log").count(words)


@pytest.fixture
def watching(repo, devmem):
    watching = Watching(repo, devmem)
    yield watching
    if watching.process:
        watching.process.kill()
        watching.process.communicate()


def test_git_stays_clean_and_only_edits_make_drafts(watching, repo, devmem):
    devmem.remember("odd", "Socks are odd")
    repo.commit("Remember")
    watching.start()

    watching.edit({"new/deep/cart.py": "x = 1\n"})
    watching.edit({"new/deep/cart.py": "x = 2\n"})
    assert watching.drafts() == [["new/deep/cart.py"]] * 2
    steps = [
        lambda: repo.commit("Code"),
        lambda: (devmem.remember("even", "Shoes are even"), repo.commit("Only a memory")),
        lambda: repo.git("checkout", "-qb", "side", "HEAD~2"),
        lambda: repo.commit("Aside", {"side.py": "y = 1\n"}),
        lambda: repo.git("rebase", "-q", "main"),
    ]
    for step in steps:
        step()
        devmem("wait")
        assert repo.git("status", "--porcelain") == ""
    watching.edit({"last.py": "z = 1\n"})

    assert watching.drafts() == [["last.py"]]
    assert repo.git("rev-list", "--count", "--branches") == "5"


def test_what_git_ignores_is_never_read(watching, repo, devmem, server, home):
    (home / "excludes").write_text("*.global\n")
    repo.git("config", "--global", "core.excludesFile", str(home / "excludes"))
    repo.write({".git/info/exclude": "*.info\n"})
    repo.commit("Ignore", {"sub/.gitignore": "*.nested\nbuilt/\n"})
    devmem("memory", "build")
    devmem("wait")
    repo.use_model(server, exclude=["*.mine"])
    watching.start()
    names = ("a.global", "b.info", "sub/c.nested", "sub/built/d.md", "e.mine")

    watching.edit(dict.fromkeys(names, "Zanzibar\n") | {"cart.py": "x = 1\n"})
    eventually(lambda: server.requests)
    wait_for_workers(repo.path)

    assert watching.drafts() == [["cart.py"]]
    assert "Zanzibar" not in str(server.requests)
    assert devmem.json("search", "Zanzibar")["results"] == []
    assert not holders("Zanzibar", repo.path / ".git", repo.path / ".devmemory", home)
    assert "cart.py" in repo.view("memory.hash.json")
    assert devmem.json("status")["file_map"] == "CURRENT"


def test_ignored_files_and_folders_raise_no_event(repo):
    repo.write({".gitignore": "*.log\nbuilt/\n", "built/a": "", "logs/a.log": ""})
    (repo.path / "loop").symlink_to(".")
    batches = file_events.FileEvents(discover(repo.path), ["private"]).batches()
    assert next(batches) == []

    repo.write(dict.fromkeys(["built/b", "x.log", "private", ".devmemory/x", "logs/kept.py"], "1"))

    assert next(batches) == ["logs/kept.py"]


def test_a_folder_with_an_unusual_space_in_its_name_is_watched(repo):
    name = "new\u3000shop/cart.py"
    repo.write({name: ""})
    batches = file_events.FileEvents(discover(repo.path), []).batches()
    assert next(batches) == []

    repo.write({name: "1"})

    assert next(batches) == [name]


def test_terminate_spares_a_process_that_only_has_the_watchers_id(repo, devmem, monkeypatch):
    monkeypatch.setattr("devmem.app.watching._PATIENCE_SECONDS", 0.2)
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other,
        as_watcher(open_workspace(repo.path)),
    ):
        repo.write({".git/devmem/watcher-main.pid": str(other.pid)})

        assert "container" in devmem("terminate", status=1).stderr
        other.communicate(b"\n")

    assert other.returncode == 0


def test_a_lack_of_watches_is_explained(repo, monkeypatch):
    def exhausted(*_, **__):
        raise OSError('OS file watch limit reached. about ["/x"] (Error { kind: MaxFilesWatch })')

    monkeypatch.setattr(file_events, "watch", exhausted)
    with pytest.raises(DevmemError, match="max_user_watches"):
        next(file_events.FileEvents(discover(repo.path), []).batches())


def test_the_pause_doubles_from_30_to_300_seconds_while_the_provider_fails(repo, devmem, server):
    server.respond = lambda _: Reply(error="no_credit")
    repo.write({"cart.py": "x = 1\n"})
    repo.use_model(server)
    devmem("record")
    wait_for_workers(repo.path)
    place, rests = Place(repo.path / ".git"), []
    for _ in range(6):
        rests.append(round(read_queue(place).retry_at - time.time(), -1))
        enrich_next(place)
    assert rests == [30, 60, 120, 240, 300, 300]

    server.respond = answer_with_example
    enrich_next(place)
    assert read_queue(place).rest == 0


def test_at_the_limit_the_model_rests_until_the_settings_change(watching, repo, devmem, server):
    repo.use_model(server, max_calls=0)
    watching.start()
    watching.edit({"a.py": "x = 1\n"})
    watching.edit({"b.py": "y = 1\n"})
    wait_for_workers(repo.path)
    assert server.requests == []
    assert devmem("logs").stdout.lower().count("desktop alert") == 1

    repo.use_model(server, max_calls=5, cooldown=0)  # by hand, so that only the watcher can know

    eventually(lambda: devmem.json("show", 2)["author"] == "big-model", 30)


def test_there_is_one_watcher_and_terminate_ends_it(watching, repo, devmem):
    assert "No watcher" in devmem("terminate").stdout
    watching.start()
    assert "already" in repo.devmem("watch").stderr
    assert devmem.json("status")["watcher"] == {"pid": watching.process.pid, "service": None}

    assert devmem.json("terminate") == {"stopped": True, "removed": False}

    assert watching.process.wait(10) == 0
    assert devmem.json("status")["watcher"]["pid"] is None
    assert "Stopped watching" in devmem("logs", "-n", 1).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is systemctl")
def test_install_registers_a_service_that_status_asks_about(repo, devmem, home, monkeypatch):
    folder = repo.path.parent / "bin"
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    repo.script("../bin/systemctl", "#!/bin/sh\necho 'Failed to connect to bus' >&2; exit 1\n")
    assert "Failed to connect" in devmem("install", "--watch", status=1).stderr
    assert not list(home.rglob("*.service"))

    state = "LoadState=loaded\nActiveState=active\nSubState=running\nMainPID=4242\nResult=success"
    repo.script("../bin/systemctl", f"#!/bin/sh\necho '{state}'\n")
    assert "systemd runs the watcher" in devmem("install", "--watch").stdout
    status = devmem("status").stdout
    assert "running under systemd, process 4242" in status and "systemctl --user stop" in status

    devmem("uninstall")
    assert not list(home.rglob("*.service"))

"""The files are the truth, whoever wrote them."""

import os
import shutil
import sys

import pytest

from tests.support.memory import TEAM, TOKEN, holders

FILE = "---\ntype: decision\ntags: [auth, api]\n---\nTokens expire\nafter a day\n"


def test_the_next_command_matches_the_files_on_disk(devmem, bare_repo, tmp_path):
    bare_repo.commit("One", {f"{TEAM}/port.md": "The port is 8080\n"})
    mate = bare_repo.clone(tmp_path / "mate")
    assert devmem("recall", "port").stdout == "The port is 8080\n"

    bare_repo.write({f"{TEAM}/port.md": "The port is 9090\n"})
    assert devmem("recall", "port").stdout == "The port is 9090\n"
    assert devmem.found("8080") == []

    bare_repo.git("branch", "before")
    mate.commit("Two", {f"{TEAM}/host.md": "The host is blue\n"})
    bare_repo.git("pull", "-q", "--ff-only", str(mate.path))
    assert devmem.found("blue") == ["host"]

    bare_repo.git("switch", "-q", "before")
    devmem("recall", "host", status=1)
    assert list(devmem.listed()) == ["port"]


def test_a_byte_order_mark_and_crlf_change_nothing(devmem, bare_repo):
    crlf = FILE.replace("\n", "\r\n")
    files = {"bom": f"\ufeff{FILE}", "both": f"\ufeff{crlf}", "crlf": crlf, "plain": FILE}
    bare_repo.write({f"{TEAM}/{key}.md": text for key, text in files.items()})

    listed = devmem.json("memory", "list")["memories"]

    read = ("Tokens expire\nafter a day", "decision", ["auth", "api"])
    assert [(each["value"], each["type"], each["tags"]) for each in listed] == [read] * 4


def test_a_malformed_file_is_named_and_the_rest_load(devmem, bare_repo):
    broken = {
        "merge": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
        "yaml": "---\ntype: [\n---\nText\n",
        "empty": "",
        "binary": b"\xff\xfe\0",
    }
    bare_repo.write({f"{TEAM}/{key}.md": text for key, text in (broken | {"good": "Fine"}).items()})

    done = devmem("memories")

    assert done.stdout == "Memories (1):\n\n  good\n    Fine\n"
    assert all(f"{TEAM}/{key}.md" in done.stderr for key in broken)
    assert "conflict markers" in devmem("recall", "merge", status=1).stderr
    devmem("remember", "New", "--key", "merge", status=1)
    assert bare_repo.view("memory/merge.md") == broken["merge"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such files")
def test_a_pipe_and_a_latin_1_name_are_named_too(devmem, bare_repo):
    bare_repo.write(
        {f"{TEAM}/good.md": "Fine", os.fsdecode(f"{TEAM}/café.md".encode("cp1252")): "A"}
    )
    os.mkfifo(bare_repo.path / TEAM / "pipe.md")

    done = bare_repo.devmem("memories")  # a process, for its time limit

    assert "Memories (1)" in done.stdout
    assert "name is not UTF-8" in done.stderr and "not a plain file" in done.stderr


def test_the_folders_readme_is_no_memory(devmem, bare_repo):
    bare_repo.write({f"{TEAM}/README.md": "What these files are"})
    devmem("forget", "README", "--yes", status=1)
    assert devmem.listed() == {}


@pytest.mark.parametrize("link", [".devmemory", TEAM, f"{TEAM}/k.md"])
def test_no_link_is_followed_out_of_the_work_tree(devmem, bare_repo, tmp_path, link):
    outside = tmp_path / "outside"
    (outside / TEAM).mkdir(parents=True)
    (outside / TEAM / "k.md").write_text("Private")
    (bare_repo.path / link).parent.mkdir(parents=True, exist_ok=True)
    (bare_repo.path / link).symlink_to(outside / link)

    assert devmem.listed() == {}
    for command in ("recall k", "remember New --key k", "forget k --yes"):
        devmem(*command.split(), status=1)
    assert "symbolic link" in devmem("check", status=1).stdout
    assert [file.read_text() for file in outside.rglob("*") if file.is_file()] == ["Private"]


@pytest.mark.parametrize(
    "text",
    [
        f"Log in with {TOKEN}",
        f"---\nupdated: {TOKEN}\n---\nLog in",
        f"Log in with {TOKEN[:9]}\x1b[0m{TOKEN[9:]}",
    ],
    ids=["text", "front matter", "coloured"],
)
def test_a_secret_written_by_hand_fails_the_check_and_is_never_shown(devmem, bare_repo, home, text):
    bare_repo.write({f"{TEAM}/login.md": text})

    printed = [devmem(*each.split()) for each in ("memories", "prime", "memory audit")]
    printed += [devmem("recall", "login", "--json"), devmem("check", status=1)]

    assert "holds a secret" in printed[-1].stdout and "Log in" in printed[0].stdout
    assert TOKEN[9:] not in str(printed) and not holders(TOKEN[9:], home)


def test_unknown_front_matter_survives_an_edit(devmem, bare_repo):
    kept = "# agreed in review\nowner: platform\nlinks:\n  - 007\n"
    bare_repo.write({f"{TEAM}/k.md": f"---\ntype: fact\n{kept}---\nOld\n"})

    devmem("memory", "edit", "k", "Newer", "--type", "decision", "--tag", "Auth")
    devmem.remember("k", "Newest")

    wanted = f"---\ntype: decision\n{kept}tags: [auth]\n---\nNewest\n"
    assert bare_repo.view("memory/k.md") == wanted


def test_an_edit_that_would_break_the_file_is_refused(devmem, bare_repo):
    indented = "---\n  owner: platform\n---\nText\n"
    bare_repo.write({f"{TEAM}/k.md": indented})

    assert "by hand" in devmem("memory", "edit", "k", "--type", "decision", status=1).stderr
    assert bare_repo.view("memory/k.md") == indented


def test_an_editor_gets_the_text_and_what_it_saves_is_stored(devmem, monkeypatch):
    devmem.remember("k", "Port 8080")
    script = "import sys; f = sys.argv[1]; t = open(f).read(); open(f, 'w').write(t + 'or 9090')"
    monkeypatch.setenv("EDITOR", f'python -c "{script}"')

    devmem("memory", "edit", "k")

    assert devmem.listed() == {"k": "Port 8080\nor 9090"}


def test_a_damaged_or_deleted_index_is_made_again(devmem, home):
    devmem.remember("k", "Socks are odd", "--scope", "project")
    (index,) = home.rglob("memory.db")

    index.write_bytes(b"not a database" * 500)
    assert devmem.found("socks") == ["k"]
    shutil.rmtree(index.parent)
    assert devmem.found("socks") == ["k"]


def test_team_memory_works_where_home_cannot_be_written(devmem, home):
    (home / ".devmemory").touch()

    devmem.remember("k", "Socks are odd")
    devmem.remember("k", "Socks are even")
    assert devmem.found("even") == ["k"]
    devmem("forget", "k", "--yes")
    assert devmem.listed() == {}
    assert ".devmemory" in devmem("remember", "Mine", "--scope", "global", status=1).stderr

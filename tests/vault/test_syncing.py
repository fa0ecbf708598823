"""Memories reach every device, and no edit is lost on the way."""

import os
import random
import shutil

import pytest

from devmem.app.vault import syncing
from devmem.git.remote import RemoteError
from devmem.vault.ledger import Ledger
from tests.support.memory import holders
from tests.support.repo import Repo


def test_memories_revisions_and_reviews_reach_a_device_that_was_approved(vault):
    desk, laptop = vault.first, vault.machine("laptop")
    desk.remember("editor", "I use Emacs")
    desk.remember("editor", "I use Vim")
    desk.remember("a", "Deploys run on Railway")
    desk.remember("b", "Deploys run on Render")
    (conflict,) = desk.json("memory", "conflicts")["conflicts"]
    desk(
        "memory", "conflicts", "resolve", conflict["id"], "--resolution", "choose", "--winner", "a"
    )
    code = laptop.json("vault", "join", vault.remote.path, "--name", "laptop")["code"]
    assert code in laptop("vault", "sync", status=1).stderr
    assert "Nothing was approved" in desk("vault", "approve", "A" * 16, status=1).stderr

    confirmation = desk.json("vault", "approve", *code.lower().split("-"))["code"]

    assert laptop.sync("--confirm", confirmation)["received"] == 4
    assert laptop.memories() == {"a": "Deploys run on Railway", "editor": "I use Vim"}
    assert "I use Emacs" in laptop("memory", "relations").stdout
    listed = desk.json("vault", "devices")["devices"]
    assert [(each["name"], each["state"]) for each in listed] == [
        ("desk", "this device"),
        ("laptop", "trusted"),
    ]
    assert vault.remote.git("for-each-ref", "--format=%(refname)") == "refs/heads/devmem-vault"


@pytest.mark.parametrize("has_address", [True, False])
def test_a_project_is_known_whatever_its_path(vault, bare_repo, tmp_path, has_address):
    desk, laptop = vault.first, vault.joined("laptop")
    bare_repo.commit("Start", {"a.txt": "a"})
    elsewhere = bare_repo.clone(tmp_path / "another name")
    elsewhere.git("remote", "remove", "origin")
    if has_address:
        bare_repo.git("remote", "add", "origin", "git@example.com:us/shop.git")
        elsewhere.git("remote", "add", "origin", "https://example.com/us/shop")
    desk.remember("mine", "From the desk", scope="project")
    laptop.remember("also", "From the laptop", scope="project", cwd=elsewhere.path)

    for device in (desk, laptop, desk):
        device.sync()

    both = {"mine": "From the desk", "also": "From the laptop"}
    assert desk.memories() == laptop.memories(cwd=elsewhere.path) == both
    assert laptop.memories(cwd=Repo.create(tmp_path / "other").path) == {}
    assert vault.joined("new").memories(cwd=elsewhere.path) == both


def test_two_edits_of_one_memory_are_both_kept_for_review(vault):
    desk = vault.first
    desk.remember("tea", "Green")
    laptop = vault.joined("laptop")
    desk.remember("tea", "Black, with milk")
    laptop.remember("tea", "Only before noon")
    desk.sync()

    assert laptop.sync()["conflicts"] == ["tea"]

    desk.sync()
    assert sorted(desk.memories().values()) == ["Black, with milk", "Only before noon"]
    (conflict,) = desk.json("memory", "conflicts")["conflicts"]
    assert conflict["reason"] == "edited on two machines"
    desk(
        "memory",
        "conflicts",
        "resolve",
        conflict["id"],
        "--resolution",
        "choose",
        "--winner",
        "tea",
    )
    desk.sync()
    laptop.sync()
    assert laptop.memories() == {"tea": "Black, with milk"}


def test_a_new_tag_and_a_new_text_are_no_conflict(vault):
    desk = vault.first
    desk.remember("tea", "Green")
    laptop = vault.joined("laptop")
    desk.remember("tea", "Green", "--tag", "drinks")
    laptop.remember("tea", "Black")
    desk.sync()

    assert laptop.sync()["conflicts"] == []
    assert laptop.json("memories", "--tag", "drinks") == {"tea": "Black"}


def test_what_was_forgotten_does_not_come_back_from_a_device_that_was_offline(vault):
    desk, stranger = vault.first, vault.machine("old")
    for device in (desk, stranger):
        device.remember("plan", "Move to Zanzibar")
    laptop, tablet = vault.joined("laptop"), vault.joined("tablet")
    laptop.remember("plan", "Move to Zanzibar", "--tag", "life")
    tablet.remember("plan", "Stay at home")
    desk("forget", "plan", "--yes")
    desk.sync()

    laptop.sync()
    stranger("vault", "recover", vault.remote.path, stdin=vault.recovery_key)
    assert laptop.memories() == stranger.memories() == {}
    tablet.sync()
    desk.sync()

    assert desk.memories() == {"plan": "Stay at home"}
    assert not holders(
        "Zanzibar", *(each.home for each in (desk, laptop, stranger)), tablet.home / "global"
    )


@pytest.mark.parametrize("mishap", ["deleted", "made again", "from a backup", "half restored"])
def test_a_folder_that_was_lost_is_restored_and_deletes_nothing_elsewhere(vault, mishap, tmp_path):
    desk = vault.first
    desk.remember("tea", "Green")
    desk.sync()
    shutil.copytree(desk.home / "global", tmp_path / "backup")
    desk.remember("tea", "Black")
    desk.remember("cake", "Lemon")
    desk.sync()
    shutil.rmtree(desk.memory)
    if mishap == "from a backup":
        shutil.rmtree(desk.home / "global")
        shutil.copytree(tmp_path / "backup", desk.home / "global")
    elif mishap != "deleted":
        desk.remember("cake", "Lemon") if mishap == "made again" else desk.memory.mkdir()

    assert desk.sync()["deleted"] == 0
    assert desk.memories() == vault.joined("laptop").memories() == {"tea": "Black", "cake": "Lemon"}


def test_one_key_says_nothing_of_another_with_the_same_text(vault):
    desk, late = vault.first, vault.machine("late")
    for key, text in [
        ("staging", "Postgres 14"),
        ("staging", "Postgres 15"),
        ("staging", "Postgres 16"),
        ("ci", "Docker"),
    ]:
        desk.remember(key, text)
    laptop = vault.joined("laptop")
    late.remember("ci", "Postgres 15")
    late("vault", "recover", vault.remote.path, stdin=vault.recovery_key)
    assert len(late.json("memory", "conflicts")["conflicts"]) >= 1 and len(late.memories()) == 3

    laptop.remember("prod", "Postgres 14")
    desk("forget", "staging", "--yes")
    desk.sync()
    laptop.sync()
    assert laptop.memories()["prod"] == "Postgres 14" and "staging" not in laptop.memories()


def test_two_projects_that_turn_out_to_have_one_address_become_one(vault, bare_repo, tmp_path):
    desk, laptop = vault.first, vault.joined("laptop")
    renamed = Repo.create(tmp_path / "renamed")
    bare_repo.git("remote", "add", "origin", "https://example.com/old/shop")
    renamed.git("remote", "add", "origin", "https://example.com/new/shop")
    desk.remember("a", "From the desk", scope="project")
    laptop.remember("b", "From the laptop", scope="project", cwd=renamed.path)
    for device in (desk, laptop, desk):
        device.sync()

    bare_repo.git("remote", "set-url", "origin", "https://example.com/new/shop")
    desk.memories()
    for device in (desk, laptop, desk):
        device.sync()

    both = {"a": "From the desk", "b": "From the laptop"}
    assert desk.memories() == laptop.memories(cwd=renamed.path) == both


def test_a_remote_that_has_moved_is_filled_by_a_repair(vault, tmp_path):
    desk, moved = vault.first, Repo.create(tmp_path / "moved.git", "--bare")
    desk.remember("tea", "Green")
    desk.sync()
    assert "--repair" in desk("vault", "join", moved.path, status=1).stderr

    desk.sync("--repair")

    assert moved.git("rev-parse", "devmem-vault") == vault.tip()


def test_a_file_that_cannot_be_synced_is_named_and_never_overwritten(vault):
    desk, laptop = vault.first, vault.joined("laptop")
    desk.remember("tea", "Green")
    desk.sync()
    laptop.memory.mkdir(parents=True)
    (laptop.memory / "tea.md").write_bytes(b"Th\xe9")

    assert "not UTF-8" in laptop.sync()["problems"][0]
    assert (laptop.memory / "tea.md.unreadable").read_bytes() == b"Th\xe9"

    desk.remember("tea", "Black")
    desk.sync()
    (laptop.memory / "tea.md").write_bytes(b"Caf\xe9")

    problems = laptop.sync()["problems"]
    assert {x.read_bytes() for x in laptop.memory.glob("*.unreadable")} == {b"Th\xe9", b"Caf\xe9"}
    assert "is now tea.md.unreadable.unreadable" in problems[-1]


def test_a_device_that_loses_a_race_merges_and_tries_again(vault, monkeypatch):
    desk, laptop, publish = vault.first, vault.joined("laptop"), Ledger.publish
    before = vault.tip()
    laptop.remember("b", "From the laptop")
    laptop.sync()
    theirs = vault.tip()
    vault.move_to(before)
    desk.remember("a", "From the desk")

    def overtaken(ledger, commit):
        monkeypatch.setattr(Ledger, "publish", publish)
        vault.move_to(theirs)
        publish(ledger, commit)

    monkeypatch.setattr(Ledger, "publish", overtaken)
    assert (desk.sync()["received"], laptop.sync()["received"]) == (1, 1)


@pytest.mark.parametrize("has_arrived", [True, False])
def test_a_sync_that_is_cut_off_loses_nothing_and_makes_no_conflict(
    vault, monkeypatch, has_arrived
):
    desk, publish = vault.first, Ledger.publish
    desk.remember("tea", "Green")

    def cut_off(ledger, commit):
        if has_arrived:
            publish(ledger, commit)
        raise RemoteError("The connection was reset.")

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "publish", cut_off)
        assert "was reset" in desk("vault", "sync", status=1).stderr
    desk.remember("tea", "Black")

    assert desk.sync()["conflicts"] == []
    assert vault.joined("laptop").memories() == {"tea": "Black"}


def test_much_goes_in_several_envelopes(vault, monkeypatch):
    monkeypatch.setattr(syncing, "_BATCH_CHARACTERS", 100)
    before = vault.tip()
    for key in "abcd":
        vault.first.remember(key, f"Memory {key}")
    vault.first.sync()

    assert int(vault.remote.git("rev-list", "--count", f"{before}..devmem-vault")) > 1
    assert len(vault.joined("laptop").memories()) == 4


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 41))]
)
def test_three_devices_end_up_the_same_with_no_edit_lost(vault, seed):
    chance = random.Random(seed)
    devices = [vault.first, vault.joined("laptop"), vault.joined("tablet")]
    written, replaced, forgotten = set(), set(), set()
    for step in range(45):
        device, action = chance.choice(devices), chance.random()
        has = device.memories()
        if action < 0.45:
            key, text = chance.choice([*"abc", *has]), f"Text number {step}"
            device.remember(key, text)
            written.add(text)
            replaced.add(has.get(key))
        elif action < 0.55 and has:
            key = chance.choice(sorted(has))
            device.remember(key, has[key], "--tag", f"t{step}")
        elif action < 0.68 and has:
            key = chance.choice(sorted(has))
            device("forget", key, "--yes")
            forgotten.add(has[key])
        else:
            device.sync()
    for device in devices * 2:
        device.sync()

    assert devices[0].files() == devices[1].files() == devices[2].files()
    left = set(devices[0].memories().values())
    assert written - replaced - forgotten <= left
    assert left.isdisjoint(forgotten)


def test_locks_that_a_killed_git_left_in_the_ledger_are_cleared(vault, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    laptop = vault.joined("laptop")
    for name in ("refs/heads/next", "refs/copies/devmem-vault", "packed-refs"):
        (lock := laptop.home / f"vault/ledger/.git/{name}.lock").touch()
        os.utime(lock, (0, 0))
    laptop.remember("tea", "Green")

    assert laptop.sync()["sent"] == 1
    assert not list(laptop.home.rglob(".git/**/*.lock"))


def test_what_a_sync_wrote_before_it_was_cut_off_is_no_edit(vault, monkeypatch):
    desk, laptop = vault.first, vault.joined("laptop")
    desk.remember("editor", "I use Nano")
    desk.sync()
    laptop.sync()
    desk.remember("editor", "I use Emacs")
    desk.sync()

    def cut_off(*_):
        raise OSError("cut off")

    with monkeypatch.context() as patched:
        patched.setattr("devmem.app.vault.taking_in.drop_from_indexes", cut_off)
        laptop("vault", "sync", status=1)
    assert laptop.memories() == {"editor": "I use Emacs"}
    desk.remember("editor", "I use Vim")
    desk.sync()

    assert laptop.sync()["conflicts"] == []
    assert laptop.memories() == {"editor": "I use Vim"}

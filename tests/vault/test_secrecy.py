"""The remote can read nothing, and whatever it does to the vault is noticed."""

import json
import shutil
import subprocess
from unittest.mock import Mock

import keyring
import pytest
from keyring.backend import KeyringBackend

from devmem.app.vault.device import open_vault
from devmem.memory.keys import digest_of
from devmem.vault.envelopes import FORMAT, Content, Roster, seal, unseal
from devmem.vault.keys import Keys, new_secret
from tests.support.memory import holders


def test_no_object_on_the_remote_holds_any_plaintext(vault, bare_repo):
    desk = vault.first
    bare_repo.git("remote", "add", "origin", "https://example.com/acme/moonshot")
    root = bare_repo.commit("Start")
    desk.remember("quokka", "Move to Zanzibar", "--tag", "wombat", scope="project")
    desk.remember("gone", "A short secret")
    desk("forget", "gone", "--yes")
    vault.joined("zeppelin")
    vault.machine("waiting")("vault", "join", vault.remote.path, "--name", "zeppelin")

    everything = vault.remote.bytes("cat-file", "--batch-all-objects", "--batch")
    everything += vault.remote.bytes("for-each-ref")
    words = ["quokka", "Zanzibar", "wombat", "moonshot", "zeppelin", "Test Author", "memory/", root]
    words += [digest_of("A short secret"), str(desk.home), vault.recovery_key]
    assert [word for word in words if word.encode() in everything] == []
    assert b"age-encryption.org/v1" in everything
    assert not holders(vault.recovery_key, desk.home)


@pytest.mark.skipif(not shutil.which("age"), reason="needs the age program")
def test_the_age_program_opens_an_envelope_with_the_recovery_key(vault, tmp_path):
    vault.first.remember("tea", "Green")
    vault.first.sync()
    (tmp_path / "key").write_text(vault.recovery_key)

    command = ["age", "--decrypt", "--identity", tmp_path / "key"]
    plain = subprocess.check_output(command, input=vault.read("envelope.age"))

    assert json.loads(plain)["files"]["global/memory/tea.md"].endswith("Green\n")
    assert len(plain) == 4096


def test_a_revoked_device_reads_no_later_write_and_its_own_are_rejected(vault):
    desk, laptop, tablet = vault.first, vault.joined("laptop"), vault.joined("tablet")
    laptop.sync()
    with open_vault() as stolen:
        roster, keys = stolen.peek(), stolen.keys
    assert "Use another one" in desk("vault", "revoke", "desk", "--yes", status=1).stderr
    assert "--yes" in desk("vault", "revoke", "laptop", status=2).stderr
    before = vault.tip()

    desk("vault", "revoke", "laptop", "--yes")
    desk.remember("later", "Written afterwards")
    desk.sync()

    for commit in vault.remote.git("rev-list", f"{before}..devmem-vault").split():
        assert unseal(vault.read("envelope.age", commit), [keys.secret, *roster.secrets]) is None
    assert "has been revoked" in laptop("vault", "sync", status=1).stderr
    assert tablet.sync()["received"] == 1

    sealed, signature = seal(Content(FORMAT, "", {"global/memory/bad.md": "Bad"}), roster, keys)
    vault.forge(vault.tip(), age=sealed, sig=signature)
    assert "from laptop, which was revoked" in tablet("vault", "sync", status=1).stderr
    assert tablet.memories() == {"later": "Written afterwards"}


FORGERIES = {
    "was altered": lambda age, sig: {"age": age[:-1] + bytes([age[-1] ^ 1]), "sig": sig},
    "cut short": lambda age, sig: {"age": age[:500], "sig": sig},
    "has no signature": lambda age, sig: {"age": age},
    "has no envelope": lambda age, sig: {},
}


@pytest.mark.parametrize("fault", FORGERIES)
def test_a_bad_envelope_is_reported_and_repair_loses_nothing(vault, fault):
    desk, laptop = vault.first, vault.joined("laptop")
    laptop.remember("own", "From the laptop")
    desk.remember("tea", "Green")
    desk.sync()
    files = FORGERIES[fault](vault.read("envelope.age"), vault.read("envelope.sig"))
    vault.forge("devmem-vault^", **files)
    before = laptop.files()

    assert fault in laptop("vault", "sync", status=1).stderr
    assert laptop.files() == before

    laptop.sync("--repair")
    assert "rolled back" in desk("vault", "sync", status=1).stderr
    desk.sync("--repair")
    laptop.sync()
    assert desk.memories() == laptop.memories() == {"own": "From the laptop", "tea": "Green"}


def test_an_envelope_that_is_sent_again_is_refused(vault):
    vault.first.remember("tea", "Green")
    vault.first.sync()
    vault.forge(vault.tip(), age=vault.read("envelope.age"), sig=vault.read("envelope.sig"))

    assert "repeats an envelope" in vault.first("vault", "sync", status=1).stderr


@pytest.mark.parametrize("writer", ["laptop", "tablet"])
def test_a_rollback_brings_back_neither_a_memory_nor_a_revoked_device(vault, writer):
    desk = vault.first
    desk.remember("plan", "Move to Zanzibar")
    devices = {name: vault.joined(name) for name in ("laptop", "tablet")}
    before = vault.tip()
    desk("forget", "plan", "--yes")
    desk("vault", "revoke", "laptop", "--yes")
    vault.move_to(before)
    devices[writer].remember("new", "Written on the old state")
    devices[writer].sync()

    assert "rolled back" in desk("vault", "sync", status=1).stderr
    desk.sync("--repair")

    assert desk.memories() == ({"new": "Written on the old state"} if writer == "tablet" else {})
    states = {each["name"]: each["state"] for each in desk.json("vault", "devices")["devices"]}
    assert states["laptop"] == "revoked"


def test_a_repair_that_is_cut_off_does_not_forget_a_revocation(vault):
    desk, laptop, tablet = vault.first, vault.joined("laptop"), vault.joined("tablet")
    before = vault.tip()
    desk("vault", "revoke", "laptop", "--yes")
    desk.remember("secret", "Written after the revocation")
    vault.move_to(before)
    tablet.remember("other", "From the tablet")
    tablet.sync()
    vault.remote.script("hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    desk("vault", "sync", "--repair", status=1)
    vault.remote.write({"hooks/pre-receive": None})

    desk.sync()

    assert "has been revoked" in laptop("vault", "sync", status=1).stderr


def test_a_revoked_device_gets_nothing_in_through_one_that_did_not_know(vault):
    desk = vault.first
    desk.remember("keep", "Precious")
    laptop, tablet = vault.joined("laptop"), vault.joined("tablet")
    before = vault.tip()
    desk("vault", "revoke", "laptop", "--yes")
    vault.move_to(before)
    laptop("forget", "keep", "--yes")
    laptop.remember("bad", "From the thief")
    laptop.sync()
    tablet.sync()

    desk.sync("--repair")
    tablet.sync("--repair")
    desk.sync()

    assert desk.memories() == tablet.memories() == {"keep": "Precious"}


def test_a_third_device_does_not_choose_between_two_that_revoked_each_other(vault):
    desk, laptop, tablet = vault.first, vault.joined("laptop"), vault.joined("tablet")
    before = vault.tip()
    desk("vault", "revoke", "laptop", "--yes")
    vault.move_to(before)
    laptop("vault", "revoke", "desk", "--yes")
    tablet.sync()
    desk.sync("--repair")
    tip = vault.tip()

    assert "says that laptop is revoked" in tablet("vault", "sync", "--repair", status=1).stderr
    assert vault.tip() == tip


def test_a_device_sends_nothing_to_a_vault_that_was_put_in_place_of_ours(vault, tmp_path):
    new, owner = vault.machine("new"), vault.machine("owner")
    new.remember("salary", "Private")
    vault.remote.git("init", "-q", "--bare", tmp_path / "fake.git")
    owner("vault", "init", tmp_path / "fake.git")
    owner("vault", "approve", new.json("vault", "join", tmp_path / "fake.git")["code"])
    real = vault.first.json("vault", "devices")["code"]

    assert "--confirm" in new("vault", "sync", status=1).stderr
    assert "Nothing was sent" in new("vault", "sync", "--confirm", real, status=1).stderr
    assert owner.sync()["received"] == 0


def test_init_can_be_run_again_until_it_has_shown_the_recovery_key(vault, tmp_path, monkeypatch):
    other, remote = vault.machine("other"), tmp_path / "other.git"
    vault.remote.git("init", "-q", "--bare", remote)
    with monkeypatch.context() as patch:
        patch.setattr("devmem.cli.commands.vault.init.say", Mock(side_effect=KeyboardInterrupt))
        other("vault", "init", remote, status=130)
    assert "no vault here" in other("vault", "sync", status=1).stderr

    key = other.json("vault", "init", remote)["recovery_key"]

    vault.machine("new")("vault", "recover", remote, stdin=key)


def test_with_no_device_left_the_recovery_key_repairs(vault):
    vault.first.remember("tea", "Green")
    vault.first.sync()
    vault.forge(vault.tip())
    new, words = vault.machine("new"), ("vault", "recover", vault.remote.path)
    assert "has no envelope" in new(*words, stdin=vault.recovery_key, status=1).stderr

    new(*words, "--repair", stdin=vault.recovery_key)

    assert new.memories() == {"tea": "Green"}


def test_the_recovery_key_lets_a_device_in_and_a_wrong_one_changes_nothing(vault, tmp_path):
    vault.first.remember("tea", "Green")
    vault.first.sync()
    new, other = vault.machine("new"), vault.machine("other")
    vault.remote.git("init", "-q", "--bare", tmp_path / "other.git")
    wrong = other.json("vault", "init", tmp_path / "other.git")["recovery_key"]
    recover, before = ("vault", "recover", vault.remote.path), vault.tip()

    assert "not this vault's" in new(*recover, stdin=wrong, status=1).stderr
    assert "typo" in new(*recover, stdin=vault.recovery_key[:-1], status=1).stderr
    assert "--replace" in other(*recover, stdin=vault.recovery_key, status=1).stderr
    assert "has a vault already" in new("vault", "init", vault.remote.path, status=1).stderr
    assert vault.tip() == before

    new(*recover, stdin=f"\ufeff# mine\r\n {vault.recovery_key.lower()}\r\n\r\n")
    assert new.memories() == {"tea": "Green"}


def test_a_code_is_of_no_use_for_a_request_that_was_swapped(vault):
    mine, attacker = vault.machine("mine"), vault.machine("attacker")
    code = mine.json("vault", "join", vault.remote.path)["code"]
    (ref,) = vault.remote.git("for-each-ref", "--format=%(refname)", "refs/heads/*join*").split()
    vault.remote.git("update-ref", "-d", ref)
    attacker("vault", "join", vault.remote.path)

    assert "Nothing was approved" in vault.first("vault", "approve", code, status=1).stderr


class Desktop(KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def set_password(self, service, name, secret):
        self.kept[service, name] = secret

    def get_password(self, service, name):
        return self.kept.get((service, name))


def test_the_device_key_is_in_the_keyring_or_else_a_private_file(vault, monkeypatch):
    (file,) = vault.first.home.glob("vault/*.key")
    assert file.stat().st_mode & 0o777 == 0o600

    desktop = Desktop()
    monkeypatch.setattr(keyring.core, "_keyring_backend", desktop)
    laptop = vault.joined("laptop")
    assert not holders("AGE-SECRET-KEY", laptop.home)

    desktop.kept.clear()
    assert "not in the keyring" in laptop("vault", "sync", status=1).stderr


def test_a_damaged_key_file_says_how_to_come_back(vault):
    next((vault.first.home / "vault").glob("*.key")).write_text("AGE-SECRET")

    assert "with --replace" in vault.first("vault", "sync", status=1).stderr


def test_a_bad_key_in_a_strangers_envelope_does_not_stop_a_repair(vault):
    sound, stranger = vault.tip(), Keys(new_secret())
    vault.first.sync()
    with open_vault() as opened:
        readers = Roster(opened.keys.public, (), (new_secret(),))
    content = Content(FORMAT, "", roster=Roster(stranger.public, (), ("not a key",)))
    sealed, signature = seal(content, readers, stranger)
    vault.forge(sound, age=sealed, sig=signature)

    vault.first.sync("--repair")

    assert vault.tip() == sound

"""The limits of the vault, just under and far over."""

import json
from base64 import b64encode

import pytest

from tests.faults.capped import KB, MB, capped, prose
from tests.vault.conftest import Vault

pytestmark = pytest.mark.slow


@pytest.fixture
def vault(devmem, tmp_path):
    return Vault(devmem, tmp_path)


@pytest.fixture
def run(bare_repo, monkeypatch):
    def on(device, *words):
        monkeypatch.setenv("DEVMEM_HOME", str(device.home))
        return capped(bare_repo, "vault", *words)

    return on


@pytest.mark.parametrize(("count", "size"), [(200, 512 * KB), (20_000, 300)])
def test_memories_of_the_largest_size_or_in_great_numbers_arrive_whole(vault, run, count, size):
    desk, laptop, text = vault.first, vault.joined("laptop"), prose(size - 6)
    desk.memory.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (desk.memory / f"m{number}.md").write_text(f"{number:05} {text}")

    assert f"Sent {count:,} changes" in run(desk, "sync")
    assert f"Received {count:,} changes" in run(laptop, "sync")
    assert laptop.files() == desk.files()


def test_a_memory_that_grows_too_large_is_named_and_deleted_nowhere(vault, run):
    desk, laptop = vault.first, vault.joined("laptop")
    desk.remember("tea", "Green")
    desk.sync()
    (desk.memory / "tea.md").write_text(prose(300 * MB))

    assert "tea.md is not synced: it is over 512 KB" in run(desk, "sync")
    laptop.sync()
    assert laptop.memories() == {"tea": "Green"}
    assert (desk.memory / "tea.md").stat().st_size == 300 * MB


@pytest.mark.parametrize("strangers", [49, 5000])
def test_50_requests_are_listed_and_any_can_be_approved(vault, run, strangers):
    stream = ""
    for number in range(strangers):
        request = json.dumps({"recipient": "age1", "signer": b64encode(b"%d" % number).decode()})
        stream += (
            f"commit refs/heads/devmem-vault-join-{number:020}\ncommitter a <> 0 +0000\ndata 0\n"
            f"M 644 inline request.json\ndata {len(request)}\n{request}\n"
        )
    vault.remote.git("fast-import", "--quiet", input=stream)
    code = vault.machine("laptop").json("vault", "join", vault.remote.path)["code"]

    assert run(vault.first, "devices").count(" waiting") == 50
    assert "Approved" in run(vault.first, "approve", code)


@pytest.mark.parametrize(("count", "size"), [(1, 300 * MB), (30, 60 * MB)])
def test_a_strangers_huge_writes_are_reported_and_repaired(vault, run, count, size):
    desk = vault.first
    desk.remember("tea", "Green")
    desk.sync()
    sound = vault.tip()
    vault.forge(sound, age=bytes(size), sig=bytes(64))
    for _ in range(count - 1):
        tip = vault.tip()
        vault.move_to(vault.remote.git("commit-tree", f"{tip}^{{tree}}", "-p", tip, "-m", "More"))

    assert "--repair" in run(desk, "sync")
    assert "The remote is sound" in run(desk, "sync", "--repair")
    assert (vault.tip(), desk.memories()) == (sound, {"tea": "Green"})

import subprocess
import sys

from devmem.redact.rule_cache import rules_dir
from devmem.redact.secrets import MASK, is_prepared, prepare, redact

TOKEN = "dd" + "p_" + "q7Zr2LmX9vB4" + "tK8wYc3NhD6j" + "Fs1GpA5eUo0i"


def test_ordinary_source_does_not_load_the_scanner():
    prepare()
    program = (
        "import argparse, sys; from devmem.redact.secrets import redact;"
        "redact(open(argparse.__file__).read(), 'a.py'); print('kingfisher_sdk' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DEVMEM_CACHE", str(tmp_path))
    assert not is_prepared()
    prepare()
    assert is_prepared()
    [gates] = rules_dir().glob("gates-*")
    gates.write_bytes(gates.read_bytes().replace(b"ddp_", b"ddq_"))
    assert not is_prepared()
    assert redact(TOKEN).text == MASK
    assert is_prepared()


def test_secrets_are_masked_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEVMEM_CACHE", str(tmp_path / "file" / "cache"))
    assert redact(TOKEN).text == MASK
    assert not is_prepared()

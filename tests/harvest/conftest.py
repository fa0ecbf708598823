import pytest

from devmem.harvest.atoms import read_source
from devmem.records.memory import Source


@pytest.fixture(autouse=True)
def _without_the_scanner(monkeypatch):
    """Compiling its rules takes seconds, and devmem's own rules find what these tests hide."""
    monkeypatch.setattr("devmem.redact.secrets.find_by_rules", lambda *_, **__: ())


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file of a project."""
    (tmp_path / ".git").mkdir()

    def read(content, name="AGENTS.md"):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_source(Source(str(file), "agents", "instructions", "project"))

    return read


@pytest.fixture
def texts(read):
    return lambda content: [atom.text for atom in read(content).atoms]

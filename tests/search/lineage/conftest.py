import pytest

from devmem.git.repository import discover
from devmem.search.lineage.files import trace_file
from devmem.search.lineage.lines import trace_lines
from devmem.search.lineage.symbols import trace_symbol


class Asker:
    """Asks as `why` does, and tells stories by the titles of their commits."""

    def __init__(self, repo, excluded=()):
        self.repo, self.is_excluded = repo, set(excluded).__contains__

    def within(self, repo=None, excluded=()):
        return Asker(repo or self.repo, excluded)

    def lines(self, path, first, last=None):
        return trace_lines(discover(self.repo.path), path, first, last or first, self.is_excluded)

    def file(self, path):
        return trace_file(discover(self.repo.path), path, self.is_excluded)

    def symbol(self, name):
        return trace_symbol(discover(self.repo.path), name, self.is_excluded)

    def told(self, story):
        return [
            (self.repo.git("show", "-s", "--format=%s", each.commit), each.change, each.path)
            for each in story.milestones
        ]


@pytest.fixture
def ask(bare_repo):
    return Asker(bare_repo)

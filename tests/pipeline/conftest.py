import pytest

from devmem.app.static_build import examine, preview
from devmem.app.workspace import open_workspace
from devmem.git.history import read_commits
from devmem.git.objects import Objects


@pytest.fixture
def build_of(bare_repo):
    """The static build of a real commit that turns `before` into `after`."""

    def build(before, after, message="Change things"):
        if before:
            bare_repo.commit("Before", before)
        commit = bare_repo.commit(message, after)
        workspace = open_workspace(bare_repo.path)
        with Objects(workspace.repository) as objects:
            (raw,) = read_commits(workspace.repository, [commit])
            return preview(examine(workspace, objects, raw)[1])

    return build

"""A model's checked answers for a commit, kept so that a rewrite of it needs no new call."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.snapshot import Snapshot
from devmem.app.workspace import Workspace
from devmem.pipeline.compose import Edition, Omissions, compose
from devmem.pipeline.fitting import fit
from devmem.pipeline.grounding import Ground
from devmem.pipeline.results import analyse, enrich
from devmem.records.build import Build, BuildData
from devmem.records.change import Change
from devmem.store.place import Place, dump, load

_ALL_TOKENS = 10**7


class ModelText(Struct, frozen=True):
    model: str
    answers: dict[str, Any]
    omissions: Omissions


def save_text(place: Place, commit: str, text: ModelText) -> None:
    dump(place.answers / f"{commit}.json", text, mode=0o600)


def load_text(place: Place, commit: str) -> ModelText | None:
    return load(place.answers / f"{commit}.json", ModelText)


def written_build(
    workspace: Workspace,
    snapshot: Snapshot,
    change: Change,
    data: BuildData,
    text: ModelText,
    shown: str | None = None,
) -> Build:
    """The next revision after `data`. `shown` is what the model read, if that is known."""
    shown = shown or fit(change, data.prompt, (), _ALL_TOKENS).text
    ground = Ground(snapshot.entries.keys() | {file.path for file in change.files}, shown)
    edition = Edition(
        prompt=data.prompt,
        share_findings=workspace.settings.share_findings,
        revision=data.revision + 1,
        author=text.model,
        omissions=text.omissions,
    )
    build = compose(change, enrich(analyse(change, data.prompt), text.answers, ground), edition)
    return replace(build, data=replace(build.data, **data.identity))

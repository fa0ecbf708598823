"""Gives a draft the model's text. Needs the model lock."""

from devmem.app.consulting import chosen_model, gather_answers
from devmem.app.model_text import ModelText, written_build
from devmem.app.static_build import examine_draft
from devmem.app.workspace import Workspace
from devmem.base.globs import matcher
from devmem.base.locks import lock
from devmem.git.history import RawCommit
from devmem.git.objects import Objects
from devmem.git.scratch import Scratch
from devmem.git.uncommitted import uncommitted_paths
from devmem.pipeline.consult import Consultation
from devmem.records.build import Build
from devmem.store.journal import log
from devmem.store.numbers import read_numbers
from devmem.store.queue import ModelJob


def enrich_draft(workspace: Workspace, commit: RawCommit, job: ModelJob) -> str | None:
    def stored() -> Build | None:
        draft = workspace.drafts.find(commit.id)
        return workspace.drafts.build(draft) if draft else None

    if workspace.settings.provider == "none" or not (build := stored()):
        return None
    # It may have waited long, and its files been undone, ignored or excluded since.
    changed, is_excluded = uncommitted_paths(workspace.repository), matcher(workspace.exclusions)
    files = (each for each in build.data.files if each.status != "deleted")
    if any(is_excluded(each.path) or each.path not in changed for each in files):
        return None
    model, scratch = chosen_model(workspace), Scratch(workspace.repository, workspace.place.drafts)
    with Objects(scratch.repository) as objects:
        snapshot, change = examine_draft(workspace, scratch.repository, objects, commit)
        consultation = Consultation(model, change, build.data.prompt, [])
        answers, lost = gather_answers(workspace.place, commit.id, consultation, job.answers)
        dossier = consultation.dossier
        text = ModelText(model.name, answers, dossier.omissions)
        with lock(workspace.place.builds_lock):
            if build := stored():  # unless it has been committed meanwhile
                workspace.drafts.save_build(
                    written_build(workspace, snapshot, change, build.data, text, dossier.text)
                )
    number = read_numbers(workspace.place).get(commit.id)
    log(workspace.place, f"Enriched draft {number} with {model.name}")
    return lost

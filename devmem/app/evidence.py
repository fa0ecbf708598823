"""For each search result, the passage that shows why it matched, and where that is from."""

from collections.abc import Sequence

from msgspec import Struct

from devmem.app.indexing import use_index
from devmem.app.workspace import Workspace
from devmem.git.objects import Objects
from devmem.search.history.querying import Hit
from devmem.search.snippets import Snippet, best_passage, marked
from devmem.search.terms import terms

_TEXT_READ = 6000


class Evidence(Struct, frozen=True):
    title: Snippet
    passage: Snippet | None
    source: str


def find_evidence(
    workspace: Workspace, query: str, hits: Sequence[Hit], *, read_diffs: bool
) -> list[Evidence]:
    """A diff is read only for a result that shows no match anywhere else."""
    wanted = set(terms(query))
    select = "SELECT id, subject || ' ' || body FROM documents WHERE id = ?"
    merges: dict[str, str] = {}
    if ids := {hit.merge for hit in hits if hit.merge}:
        merges = use_index(
            workspace,
            lambda index: dict(row for each in ids for row in index.execute(select, [each])),
        )
    found = {}
    for hit in hits:
        texts = {"message": hit.body, _note_name(workspace, hit): hit.build_text}
        title = marked(hit.title, wanted)
        texts["merge message"] = merges.get(hit.merge, "")
        texts["paths"] = "" if title.matches else ", ".join(hit.paths)
        found[hit.commit] = _best(title, texts, wanted)
    bare = [commit for commit, each in found.items() if not (each.title.matches or each.passage)]
    if bare and read_diffs:
        from devmem.base.globs import matcher
        from devmem.git.changed_lines import read_patches
        from devmem.search.history.documents import read_text

        for commit, files in read_patches(workspace.repository, bare):
            text = read_text("", files, matcher(workspace.exclusions))
            sides = {
                "added lines": text.added,
                "removed lines": text.removed,
                "function": text.headers,
            }
            matching = {
                name: "\n".join(
                    line
                    for line in dict.fromkeys(side.split("\n"))
                    if not wanted.isdisjoint(terms(line))
                )
                for name, side in sides.items()
            }
            found[commit] = _best(found[commit].title, matching, wanted)
    return list(found.values())


def _note_name(workspace: Workspace, hit: Hit) -> str:
    if not hit.build_text:
        return "build note"
    with Objects(workspace.repository) as objects:
        build = workspace.builds.find_readable(objects, hit.commit)
    if build and build.captured and not build.is_fetched:
        return "build and private prompt"
    return "fetched note" if build and build.is_fetched else "build note"


def _best(title: Snippet, texts: dict[str, str], wanted: set[str]) -> Evidence:
    passages = {
        name: best_passage(text[:_TEXT_READ], wanted) for name, text in texts.items() if text
    }
    # What the title shows already needs no second showing, unless the message says it.
    worth = {
        name: len(each.terms - title.terms) + (name == "message" and bool(each.terms)) / 2
        for name, each in passages.items()
    }
    source = max(worth, key=worth.__getitem__, default="")
    if not source or not worth[source]:
        return Evidence(title, None, "title" if title.matches else "changed lines")
    return Evidence(title, passages[source], source)

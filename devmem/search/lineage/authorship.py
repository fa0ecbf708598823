"""Which commits wrote most of some files' lines."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from devmem.git.blame import Ownership, blame
from devmem.git.gateway import GitError
from devmem.search.lineage.formatting import Passage
from devmem.search.lineage.past import Past, split_lines

_ROUNDS = 3
_LEAST_NEW_SHARE = 0.2


def authorship(
    past: Past, commit: str, paths: Sequence[str], wanted: int
) -> list[tuple[str, str]] | None:
    """Commits, each with a path that it wrote, weightiest first. None if no file could be read."""
    ignored = {each for each in past.ignored if past.repository.resolve(each)}
    written: Counter[str] = Counter()
    for _ in range(_ROUNDS):
        owners = _owners(past, commit, paths, ignored)
        if owners is None:
            return None
        owned = Counter({each: sum(len(o.lines) for o in found) for each, found in owners.items()})
        written.clear()
        reformatting = set()
        for owner, count in owned.most_common(wanted + 4):
            counts = [_new_lines(past, each) for each in owners[owner]]
            new, telling = map(sum, zip(*counts, strict=True))
            written[owner] = new
            # Blaming again is worth its time only for a commit that hides many lines.
            if new < telling * _LEAST_NEW_SHARE and count * 20 > owned.total():
                reformatting.add(owner)
        if not reformatting:
            break
        ignored |= reformatting
    return (
        [(owner, owners[owner][0].path) for owner, _ in (+written).most_common()] if owners else []
    )


def _owners(
    past: Past, commit: str, paths: Sequence[str], ignored: set[str]
) -> dict[str, list[Ownership]] | None:
    owners, is_read = defaultdict(list), False
    for path in paths:
        text = past.text(commit, path)
        if text is None or "\0" in text:
            continue
        try:
            found = blame(past.repository, commit, path, ignored=ignored)
        except GitError as error:
            past.tolerate(error)
            continue
        is_read = True
        for each in found:
            is_hidden = past.is_boundary(each.commit) or past.is_excluded(each.path)
            if each.commit not in past.ignored and not is_hidden:
                owners[each.commit].append(each)
    return owners if is_read else None


def _new_lines(past: Past, owner: Ownership) -> tuple[int, int]:
    """How many of its lines the parent did not have in any layout, and how many say anything."""
    if not owner.previous:
        return len(owner.lines), len(owner.lines)
    old = Passage(split_lines(past.text(*owner.previous) or ""))
    new = Passage(split_lines(past.text(owner.commit, owner.path) or ""))
    rows = [line - 1 for line in owner.lines if line <= len(new.keys) and new.keys[line - 1]]
    # Much of what a commit adds repeats lines that were there, but then the file grows.
    has_grown = sum(map(len, new.keys)) - sum(map(len, old.keys)) > 20 * len(rows)
    return len(rows) if has_grown else sum(not old.find(new, row) for row in rows), len(rows)

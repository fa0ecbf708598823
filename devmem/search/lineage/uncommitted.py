"""From the work tree's file to the one in HEAD."""

from difflib import SequenceMatcher

from devmem.git.gateway import decode
from devmem.search.lineage.past import Past, split_lines


def working_lines(past: Past, path: str) -> list[str] | None:
    file = past.repository.root / path
    if not file.is_file() or file.resolve() != past.repository.root.resolve() / path:
        return None
    return split_lines(decode(file.read_bytes()))


def name_in_head(past: Past, path: str) -> str | None:
    """What a file was called before a `git mv` that is not committed yet."""
    listing = past.repository.git.ask(
        "diff-index", "--cached", "-M50%", "-l1000", "--diff-filter=R", "--name-status", "-z",
        past.head, "--",
    )  # fmt: skip
    fields = (listing or "").split("\0")
    old = dict(zip(fields[2::3], fields[1::3], strict=False)).get(path)
    return old if old and not past.is_excluded(old) else None


def map_to_head(committed: list[str], working: list[str], wanted: range) -> tuple[list[int], bool]:
    """The numbers in HEAD of these lines or of those they replace, and whether any is edited."""
    old, new = ([line.strip() for line in side] for side in (committed, working))
    if old == new:
        return list(wanted), False
    numbers: list[int] = []
    is_edited = False
    for verb, old_start, old_stop, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        rows = range(max(start, wanted.start - 1), min(stop, wanted.stop - 1))
        if not rows:
            continue
        if old_stop - old_start == stop - start:
            numbers += (row - start + old_start + 1 for row in rows)
            is_edited |= any(old[row - start + old_start] != new[row] for row in rows)
            continue
        # Lines that are common in the file are not matched above, so look for each again.
        for row in rows:
            if new[row] in old[old_start:old_stop]:
                numbers.append(old.index(new[row], old_start, old_stop) + 1)
            else:
                is_edited = True
                numbers += range(old_start + 1, old_stop + 1) if verb == "replace" else ()
    return sorted(set(numbers)), is_edited

"""The story of some lines, as the work tree numbers them."""

from collections.abc import Callable

from devmem.base.errors import DevmemError
from devmem.base.text import counted, one_line
from devmem.git.repository import Repository
from devmem.records.lineage import Story
from devmem.search.lineage.files import trace_file
from devmem.search.lineage.formatting import squeeze
from devmem.search.lineage.past import PARTIAL, Past, split_lines
from devmem.search.lineage.trail import Trail
from devmem.search.lineage.uncommitted import map_to_head, name_in_head, working_lines

_MOST_MILESTONES = 8


def trace_lines(
    repository: Repository,
    path: str,
    first: int,
    last: int,
    is_excluded: Callable[[str], bool],
    limit: int | None = None,
) -> Story:
    past = Past(repository, is_excluded)
    subject = f"{path}:{first}" if first == last else f"{path}:{first}-{last}"
    home, numbers = _locate(past, path, first, last)
    story = line_story(past, subject, home, numbers, limit)
    if not story.milestones and PARTIAL in past.remarks:
        story = trace_file(repository, home, is_excluded, limit)
        past.remark("These lines could not be traced, so this is the story of their file.")
    return Story(subject, path, story.milestones, story.omitted, tuple(past.remarks))


def line_story(past: Past, subject: str, path: str, numbers: list[int], limit: int | None) -> Story:
    """Of lines in HEAD."""
    trail = Trail(past, past.head, path, numbers)
    found = trail.milestones()
    if trail.is_cut_short:
        advice = " Ask about fewer lines for those." if len(numbers) > 1 else ""
        past.remark(f"Older changes were not followed.{advice}")
    ends = {*found[:1], *found[-1:]}
    kept = sorted(found, key=lambda each: (each not in ends, -trail.weights[each.commit]))
    shown = tuple(each for each in found if limit or each in kept[:_MOST_MILESTONES])
    return Story(subject, path, shown, len(found) - len(shown), tuple(past.remarks))


def _locate(past: Past, path: str, first: int, last: int) -> tuple[str, list[int]]:
    """The file and the lines in HEAD."""
    if past.is_excluded(path) or path.startswith(("/", "../", ".git/")):
        raise past.unknown_path(path)
    home, text, working = path, past.text(past.head, path), working_lines(past, path)
    if text is None and working is not None and (old := name_in_head(past, path)):
        home, text = old, past.text(past.head, old)
    if text is None and working is None:
        if any(past.log("-1", past.head, "--", path)):
            raise DevmemError(f"{one_line(path)} is not a file here now. Ask without a line.")
        raise past.unknown_path(path)
    committed = split_lines(text or "")
    working = committed if working is None else working
    if not 1 <= first <= last:
        raise DevmemError(f"{first}-{last} is not a range of lines. They are numbered from 1.")
    if last > len(working):
        length = counted(len(working), "line")
        raise DevmemError(f"There is no line {last} in {one_line(path)}, which has {length}.")
    numbers, is_edited = map_to_head(committed, working, range(first, last + 1))
    if is_edited:
        these = "This line is" if first == last else "These lines are"
        edited = "edited, and that is not committed yet. This is the history before the edit."
        past.remark(f"{these} {edited if numbers else 'not committed yet.'}")
    # Blank lines and lone brackets have histories of their own, which say nothing.
    return home, [each for each in numbers if len(squeeze(committed[each - 1])) > 1] or numbers

"""Knows a piece of work again by what it brought into a file, however that is laid out later."""

import re
from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

from devmem.base.text import is_binary
from devmem.store.drafts import Marks

LARGEST_TEXT = 1 << 20
_KEPT = 400
# All such files have the same words, and none of those of the file on disk.
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Without quotes, brackets and commas, which formatters move.
_TOKEN = re.compile(rb"[\w\x80-\xff]+|[^\s\w'\"(){}\[\],;]")
_KEYWORDS = frozenset(
    b"""and as async await class const def else elif false False fn for from func function if
    import in int is let new nil None not null of or package pass private pub public return self
    static str string the this to true True type use var void while with""".split()
)
_OF_WORDS, _OF_PAIRS = 0.5, 0.6
_TELLING_PAIRS = 5
_LONG, _OF_LONG = 30, 0.3


def marks_of(before: bytes, after: bytes) -> Marks:
    if any(is_binary(each) or each.startswith(_LFS_POINTER) for each in (before, after)):
        return Marks()
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    words = (
        each for each in set(new) - set(old) - _KEYWORDS if re.match(rb"[A-Za-z_\x80-\xff]", each)
    )
    were, are = set(pairwise([b"", *old, b""])), set(pairwise([b"", *new, b""]))
    came, went = ({crc32(b" ".join(x)) << 1 for x in pairs} for pairs in (are - were, were - are))
    return Marks(frozenset(map(crc32, words)), frozenset(came | {each + 1 for each in went}))


def abridged(marks: Marks) -> Marks:
    """As a draft keeps them. The lowest checksums are a fair sample, and the same one each time."""
    came = {each for each in marks.pairs if each % 2 == 0}
    # Any other work on those lines would remove the same, so that tells only of a deletion.
    pairs = marks.pairs if len(marks.pairs) > 3 * len(came) else came
    return Marks(*(frozenset(sorted(each)[:_KEPT]) for each in (marks.words, pairs)))


def common(one: Marks, other: Marks) -> Marks:
    return Marks(one.words & other.words, one.pairs & other.pairs)


def joined(many: Iterable[Marks]) -> Marks:
    many = list(many)
    return Marks(
        frozenset().union(*(each.words for each in many)),
        frozenset().union(*(each.pairs for each in many)),
    )


def is_most_of(part: Marks, whole: Marks) -> bool:
    """New names tell best. A few pairs may agree by chance, so they decide only without those."""
    # Two long passages of prose may well bring in the same words, but not in the same order.
    is_in_order = len(whole.pairs) < _LONG or len(part.pairs) >= _OF_LONG * len(whole.pairs)
    if whole.words and len(part.words) >= _OF_WORDS * len(whole.words) and is_in_order:
        return True
    least = max(_OF_PAIRS * len(whole.pairs), _TELLING_PAIRS if whole.words else 1)
    return len(part.pairs) >= least

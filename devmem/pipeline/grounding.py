"""Keeps only what a model can have known, within fixed lengths."""

import re
from collections.abc import Collection, Iterable

from devmem.analysis.kinds import kind_of

_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=\n)")
_PATH = re.compile(r"(?<![\w/:.-])(?:[\w.-]+/)*[\w-][\w.-]*\.[A-Za-z]{1,5}\b(?![(/])")
_NAME = re.compile(r"`([A-Za-z_][\w.:]*)(?:\([^`]*\))?`|\b([A-Za-z_][\w.]*)\(\)")
# Plain words and exceptions are as likely to be the language's own as the repository's.
_OWN_NAME = re.compile(r"(?!\w*(?:Error|Exception|Warning)$)\w*(?:[^\W_]_[^\W_]|[a-z][A-Z])\w*")
_PRODUCT = re.compile(r"[A-Z][a-z]+\.js")
_MAX_ITEMS = 6


class Ground:
    """The repository's paths, and the text that the model was shown."""

    def __init__(self, paths: Collection[str], shown: str) -> None:
        self.paths = paths
        self._shown = shown
        self._words = set(re.findall(r"\w+", shown))

    def prose(self, text: str, limit: int = 1000, *, names: bool = True) -> str:
        """`text` less the sentences that cite a path, or with `names` a symbol, made up."""
        sentences = dict.fromkeys(_SENTENCE_END.split(text))
        kept = "".join(each for each in sentences if self._is_grounded(each, names=names)).strip()
        return cut(kept, limit)

    def items(self, texts: Iterable[str], *, names: bool = True) -> tuple[str, ...]:
        kept = (" ".join(self.prose(text, 400, names=names).split()) for text in texts)
        return tuple(dict.fromkeys(filter(None, kept)))[:_MAX_ITEMS]

    def _is_grounded(self, sentence: str, *, names: bool) -> bool:
        if not all(map(self._is_known_path, _PATH.findall(sentence))):
            return False
        cited = (quoted or called for quoted, called in _NAME.findall(sentence) if names)
        words = (
            word
            for name in cited
            if not self._is_in_tree(name)
            for word in re.findall(r"\w+", name)
        )
        return all(word in self._words or not _OWN_NAME.fullmatch(word) for word in words)

    def _is_known_path(self, token: str) -> bool:
        is_path = "/" in token or (kind_of(token) != "other" and not _PRODUCT.fullmatch(token))
        return not is_path or token in self._shown or self._is_in_tree(token)

    def _is_in_tree(self, token: str) -> bool:
        token = token.removeprefix("./")
        return token in self.paths or any(path.endswith(f"/{token}") for path in self.paths)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"

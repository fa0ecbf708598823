"""Which files of the repository an import means. Where two could be meant, neither is."""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from types import MappingProxyType

from devmem.analysis.code.languages import family
from devmem.analysis.code.resolvers import compiled, rust, scripts
from devmem.analysis.code.resolvers.file_index import FileIndex
from devmem.records.code import Import

_LONGEST_MODULE = 500
_RESOLVERS: dict[str, Callable[[FileIndex, str, Import], Iterable[str]]] = {
    "python": scripts.python,
    "javascript": scripts.javascript,
    "ruby": scripts.ruby,
    "php": scripts.php,
    "rust": rust.rust,
    "java": compiled.java,
    "c": compiled.c,
    "csharp": compiled.csharp,
}


class ImportResolver:
    def __init__(
        self, paths: Iterable[str], go_modules: Mapping[str, str] = MappingProxyType({})
    ) -> None:
        """`go_modules` maps the folder of each go.mod, "" for the root, to its module path."""
        self._index = FileIndex(paths)
        self._go_modules = sorted(go_modules.items(), key=lambda item: -len(item[1]))

    def resolve(self, importer: str, found: Import) -> tuple[str, ...]:
        """Files, or for a package its folder with a trailing "/". The root folder is "./"."""
        language = family(importer)
        if not language or not 0 < len(found.module) <= _LONGEST_MODULE:
            return ()
        if language == "go":
            folder = self._go_folder(found.module)
            exists = folder is not None and self._index.folder_holds(folder, "go")
            return (f"{folder or '.'}/",) if exists else ()
        targets = _RESOLVERS[language](self._index, importer, found)
        return tuple(dict.fromkeys(path for path in targets if path and path != importer))

    def external_name(self, importer: str, found: Import) -> str:
        """The standard or third-party package, or "" for anything of this repository's own."""
        module, language = found.module, family(importer)
        if not language or module.startswith((".", "/")) or self.resolve(importer, found):
            return ""
        if language == "go":
            return module if self._go_folder(module) is None else ""
        if language == "python":
            top = module.partition(".")[0]
            return top if scripts.python_root(self._index, importer, top) is None else ""
        name = _package_name(language, module)
        return "" if self._may_be_own(importer, name) else name

    def _may_be_own(self, importer: str, name: str) -> bool:
        match family(importer):
            case "csharp":
                return compiled.may_be_own_namespace(self._index, name)
            case "rust":  # In the 2015 edition, a path starts at the crate's root.
                return rust.is_root_module(self._index, importer, name)
            case "php":
                return scripts.is_php_folder(self._index, name)
        return False

    def _go_folder(self, package: str) -> str | None:
        for folder, module in self._go_modules:
            if f"{package}/".startswith(f"{module}/"):
                return (folder + package[len(module) :]).strip("/")
        return None


def _package_name(language: str, module: str) -> str:
    match language:
        case "javascript" if not module.startswith(("@/", "~", "#", "$")) and "://" not in module:
            return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
        case "rust":
            crate = module.partition("::")[0]
            return "" if crate in ("crate", "self", "super") or crate[:1].isupper() else crate
        case "java":
            return ".".join(takewhile(lambda name: not name[:1].isupper(), module.split(".")))
        case "c" if module.startswith("<") or ("/" in module and ".." not in module):
            return module.strip("<>").partition("/")[0]
        case "csharp":
            return module
        case "ruby":
            return module if module.startswith("net/") else module.partition("/")[0]
        case "php" if "\\" in module:
            return "\\".join(module.split("\\")[:-1][:2])
    return ""

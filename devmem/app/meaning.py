"""Whether search by meaning is on, and its encoder. Cheap to import, and to ask while it is off."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.base.paths import home
from devmem.base.setting_keys import Scope, Value
from devmem.base.settings import check_layer, parse_object
from devmem.git.repository import Repository
from devmem.store.place import Place

if TYPE_CHECKING:
    from devmem.search.meaning.encoder import Encoder

_TURN_ON = "devmem config set semantic true"


def encoder_for(repository: Repository | None) -> "Encoder | None":
    """None if `semantic` is off, or cannot work, which `fallback_remarks` then explains.

    It is loaded once in a process, and never downloaded.
    """
    with suppress(DevmemError):
        return _encoder_if_on(repository)
    return None


def fallback_remarks(repository: Repository | None) -> tuple[str, ...]:
    """Why only words were searched although `semantic` is on. Mostly nothing."""
    try:
        _encoder_if_on(repository)
    except DevmemError as error:
        return (f"Searched by words only. {error}",)
    return ()


def hint(repository: Repository | None) -> str:
    """One line for a question that found nothing. Empty if `semantic` is on already."""
    from devmem.base.extras import MissingExtraError, install_command

    with suppress(DevmemError):
        if _setting(repository, "semantic"):
            return ""
    turn_on = _TURN_ON if repository else f"{_TURN_ON} --global"
    try:
        _require_libraries()
    except MissingExtraError:
        return f"The semantic extra searches by meaning: {install_command('semantic')}; {turn_on}"
    return f"To search by meaning too: {turn_on}"


def prepare_model(repository: Repository | None) -> None:
    """Before `semantic` is turned on: download the model unless a folder is named, and try it."""
    from devmem.search.meaning.model import downloaded_folder

    _require_libraries()
    if not _setting(repository, "semantic_model"):
        from devmem.search.meaning.download import download_model

        download_model(downloaded_folder())
    _encoder(repository)


def _encoder_if_on(repository: Repository | None) -> "Encoder | None":
    return _encoder(repository) if _setting(repository, "semantic") else None


def _encoder(repository: Repository | None) -> "Encoder":
    from devmem.search.meaning.model import SHA256, ModelError, downloaded_folder

    _require_libraries()
    named = _setting(repository, "semantic_model")
    folder = Path(str(named)) if named else downloaded_folder()
    try:
        if lacking := [name for name in SHA256 if not (folder / name).is_file()]:
            raise ModelError(f"The model is missing: {folder} has no {' or '.join(lacking)}.")
        return _loaded(folder)
    except ModelError as error:
        advice = "semantic_model names that folder." if named else f"`{_TURN_ON}` downloads it."
        raise ModelError(f"{error} {advice}") from error


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> "Encoder":
    from devmem.search.meaning.encoder import Encoder

    return Encoder(folder)


def _require_libraries() -> None:
    from devmem.base.extras import require_extra
    from devmem.search.meaning.model import LIBRARIES

    require_extra("semantic", "Search by meaning", *LIBRARIES)


def _setting(repository: Repository | None, name: str) -> Value:
    """Importing a `Workspace`, or even a JSON parser, would slow every search of memory."""
    files: dict[Scope, Path] = {"global": home() / "config.json"}
    if repository:
        files["repository"] = Place(repository.common_dir).config
    layer: dict[str, Value] = {}
    for scope, file in files.items():
        if "semantic" in (text := read_text(file) or "").lower():
            layer |= check_layer({name: parse_object(text, file).get(name)}, scope, file)
    return layer.get(name)

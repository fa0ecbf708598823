"""Where this device's secret is kept: in the system's keyring, else in a private file."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pyrage import IdentityError

from devmem.base.errors import DevmemError
from devmem.base.files import read_text, write_atomic
from devmem.vault.keys import Keys

Keeper = Literal["keyring", "file"]
_SERVICE = "devmem vault"


def keep(folder: Path, keys: Keys, *, in_file: bool) -> Keeper:
    if not in_file and _is_in_keyring(keys):
        return "keyring"
    write_atomic(_file(folder, keys.public.recipient), f"{keys.secret}\n", mode=0o600, durable=True)
    return "file"


def _is_in_keyring(keys: Keys) -> bool:
    import keyring  # slow to import, and a machine with none never needs it again

    # Each back end fails in its own way where there is no desktop, or the user declines.
    with suppress(Exception):
        keyring.set_password(_SERVICE, keys.public.recipient, keys.secret)
        return keyring.get_password(_SERVICE, keys.public.recipient) == keys.secret
    return False


def fetch(folder: Path, recipient: str, keeper: Keeper) -> Keys:
    secret = None
    if keeper == "file":
        secret = read_text(_file(folder, recipient))
    else:
        import keyring

        with suppress(Exception):
            secret = keyring.get_password(_SERVICE, recipient)
    with suppress(IdentityError):
        return Keys((secret or "").strip())
    locked = "the keyring, or that is locked or out of reach, as from cron"
    raise DevmemError(
        f"This device's key is not in {locked if keeper == 'keyring' else folder}. If it is lost "
        "or damaged, run `devmem vault join` or `devmem vault recover` with --replace."
    )


def drop(folder: Path, recipient: str, keeper: Keeper) -> None:
    _file(folder, recipient).unlink(missing_ok=True)
    if keeper == "keyring":
        import keyring

        with suppress(Exception):
            keyring.delete_password(_SERVICE, recipient)


def _file(folder: Path, recipient: str) -> Path:
    return folder / f"device-{recipient[-8:]}.key"

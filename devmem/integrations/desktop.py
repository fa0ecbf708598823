"""A desktop notification, through whichever program the system has for it."""

import shutil

from devmem.base.process import spawn_detached

_APPLESCRIPT = 'display notification (item 1 of argv) with title "devmem"'
_POWERSHELL = "(New-Object -ComObject WScript.Shell).Popup('{}', 60, 'devmem', 48)"


def alert(message: str) -> bool:
    """Whether a program was found to show it."""
    commands = (
        ("osascript", "-e", "on run argv", "-e", _APPLESCRIPT, "-e", "end run", message),
        ("notify-send", "--", "devmem", message),
        ("zenity", "--warning", "--no-markup", "--title=devmem", f"--text={message}"),
        ("powershell", "-NoProfile", "-Command", _POWERSHELL.format(message.replace("'", "''"))),
    )
    for program, *arguments in commands:
        if found := shutil.which(program):
            spawn_detached([found, *arguments])
            return True
    return False

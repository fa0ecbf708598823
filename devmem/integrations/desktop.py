"""A desktop notification, through whichever program the system has for it."""

import os
import shutil
import sys

from devmem.base.process import spawn_detached

_APPLESCRIPT = 'display notification (item 1 of argv) with title "devmem"'
_POWERSHELL = "(New-Object -ComObject WScript.Shell).Popup('{}', 60, 'devmem', 48)"


def alert(message: str) -> bool:
    """Whether a program was found to show it."""
    commands = [
        ("osascript", "-e", "on run argv", "-e", _APPLESCRIPT, "-e", "end run", message),
        ("notify-send", "--", "devmem", message),
        ("zenity", "--warning", "--no-markup", "--title=devmem", f"--text={message}"),
    ]
    if sys.platform == "win32":  # by its full path, since Windows would look in the work tree first
        shell = os.path.expandvars(r"%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe")
        popup = _POWERSHELL.format(message.replace("'", "''"))
        commands = [(shell, "-NoProfile", "-Command", popup)]
    for program, *arguments in commands:
        if found := shutil.which(program):
            spawn_detached([found, *arguments])
            return True
    return False

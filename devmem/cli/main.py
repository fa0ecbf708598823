"""The program's entry, and the one place where an error becomes a message and an exit status."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from devmem.base.errors import DevmemError, describe
from devmem.base.text import printable
from devmem.cli.parser import parse


def main(argv: Sequence[str] | None = None) -> int:
    # Imports make many objects and no garbage. Collecting them, then and at exit, is a tenth
    # of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        arguments = parse(words)
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (KeyboardInterrupt, EOFError):
        print(file=sys.stderr)
        return 130
    except Exception as error:
        if "--debug" in words:
            raise
        expected = isinstance(error, DevmemError | OSError)
        hint = "" if expected else " This is a bug; --debug shows where."
        print(f"Error: {printable(describe(error))}{hint}", file=sys.stderr)
        return error.exit_status if isinstance(error, DevmemError) else 1
    return status

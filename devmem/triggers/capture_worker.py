"""The part of a capture hook that may outlast it. The event comes through a pipe, never a file."""

import sys

import msgspec

from devmem.records.agent_event import AgentEvent


def main(when: str) -> None:
    event = msgspec.json.decode(sys.stdin.buffer.read(), type=AgentEvent)
    try:
        from devmem.app.capture.following import follow

        follow(event, float(when))
    except Exception as error:
        from devmem.store.hook_faults import note_fault

        note_fault(f"{event.agent} capture", error)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Claude Code as a plain model, on the user's own login."""

from contextlib import suppress
from pathlib import Path

import msgspec

from devmem.providers.catalog import Endpoint
from devmem.providers.client_failures import completion_of
from devmem.providers.client_run import run_client
from devmem.providers.exchange import Completion, Request, Usage

# Not --bare, which ignores a subscription's login, nor --json-schema, which works through a tool.
_OPTIONS = (
    *("--print", "--output-format", "json", "--tools", "", "--strict-mcp-config", "--safe-mode"),
    *("--disable-slash-commands", "--no-session-persistence"),
)
_VARIABLES = {
    # Even with no tools, `@path` in a diff would put that file of this machine in the request.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_THINKING": "1",  # it would use up the output limit
    "CLAUDE_CODE_MAX_RETRIES": "0",  # the caller retries, and counts
}


class _Usage(msgspec.Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(msgspec.Struct):
    result: str = ""
    type: str = ""
    is_error: bool = False
    usage: _Usage = msgspec.field(default_factory=_Usage)


def complete(endpoint: Endpoint, request: Request, folder: Path) -> Completion:
    system = folder / "system.txt"
    system.write_text(request.system_with_schema(), encoding="utf-8")
    arguments = [*_OPTIONS, f"--model={endpoint.model}", "--system-prompt-file", str(system)]
    variables = _VARIABLES | {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(request.max_output_tokens)}
    output = run_client(endpoint, folder, arguments, variables, request.user)
    reply = _result(output.stdout)
    used = reply.usage
    read = used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens
    usage, login = Usage(read, used.output_tokens), "claude auth login"
    return completion_of(endpoint, output, reply.result, usage, failed=reply.is_error, login=login)


def _result(stdout: str) -> _Result:
    """With `verbose` in the user's settings, it ends a list of all the messages."""
    with suppress(msgspec.DecodeError, IndexError):
        value = msgspec.json.decode(stdout)
        reply = msgspec.convert(value[-1] if isinstance(value, list) else value, _Result)
        if reply.type == "result":
            return reply
    return _Result(stdout)

"""A scripted model on loopback, in the wire formats of Claude Code, Codex and Gemini CLI."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class Read:
    path: str  # absolute


@dataclass(frozen=True)
class Mcp:
    tool: str
    arguments: dict = field(default_factory=dict)


class AgentMock:
    """Answers each request with the next of `steps`, and with `closing` once they are used up."""

    def __init__(self, steps=(), closing="Done."):
        self.steps, self.closing, self.requests = list(steps), closing, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def text(self, index=-1):
        """All the strings of one request: what the model would have read."""
        return "\n".join(_strings(self.requests[index]))

    def answer(self, body):
        # Clients also ask for titles and the like. Those requests offer no tools.
        if not body.get("tools"):
            return self.closing
        self.requests.append(body)
        return self.steps.pop(0) if self.steps else self.closing


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _anthropic(step):
    match step:
        case Shell(command):
            name, given = "Bash", {"command": command}
        case Read(path):
            name, given = "Read", {"file_path": path}
        case Mcp(tool, given):
            name = f"mcp__devmem__{tool}"
    if isinstance(step, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(given)}, "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": "mock"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step):
    call = {"type": "function_call", "call_id": f"call_{uuid4().hex}"}
    match step:
        case Shell(command):
            given = {"cmd": command, "login": False, "yield_time_ms": 30_000}
            item = {**call, "name": "exec_command", "arguments": json.dumps(given)}
        case Read(path):  # Codex reads files with its shell
            return _responses(Shell(f"cat '{path}'"))
        case Mcp(tool, given):
            item = {**call, "namespace": "mcp__devmem", "name": tool}
            item["arguments"] = json.dumps(given)
        case text:
            content = [{"type": "output_text", "text": text}]
            item = {"type": "message", "role": "assistant", "content": content}
    response = {"id": f"resp_{uuid4().hex}"}
    usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def _gemini(step):
    match step:
        case Shell(command):
            part = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
        case Read(path):
            part = {"functionCall": {"name": "read_file", "args": {"file_path": path}}}
        case Mcp(tool, given):
            part = {"functionCall": {"name": f"mcp_devmem_{tool}", "args": given}}
        case text:
            part = {"text": text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_ROUTES = {
    "/v1/messages": _anthropic,
    "/v1/responses": _responses,
    ":streamGenerateContent": _gemini,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        wire = next((wire for ending, wire in _ROUTES.items() if path.endswith(ending)), None)
        if wire is None:
            self.send_error(404)
            return
        reply = "".join(
            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
            if "type" in event
            else f"data: {json.dumps(event)}\n\n"
            for event in wire(self.server.mock.answer(json.loads(body)))
        ).encode()
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    def log_message(self, *_):
        pass

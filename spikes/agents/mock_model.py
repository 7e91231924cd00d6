"""A model server on this machine that makes scripted tool calls, in the APIs of Anthropic, OpenAI and Google."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
# A tool's name, and its arguments or its plain input.
Call = tuple[str, Json | str]
# Takes the results of the calls so far, and the whole conversation. None ends the turn.
Script = Callable[[int, str], Call | None]


def anthropic(call: Call | None, nth: int) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{nth}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{nth}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def openai(call: Call | None, nth: int) -> list[Json]:
    item: Json = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done."}],
    }
    if call:
        item = {"type": "custom_tool_call", "call_id": f"call_{nth}", "name": call[0], "input": call[1]}
    return [
        {"type": "response.created", "response": {"id": f"resp_{nth}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{nth}"}},
    ]


def google(call: Call | None, _: int) -> list[Json]:
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


# For each API: a part of its URL, the mark of one tool result in a request, and its events.
APIS = [
    ("/messages", '"tool_use_id"', anthropic),
    ("/responses", '"custom_tool_call_output"', openai),
    (":streamGenerateContent", '"functionResponse"', google),
]


def serve(script: Script) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            api = next((api for api in APIS if api[0] in self.path and "count_tokens" not in self.path), None)
            if api is None:
                return self.send_error(404)
            conversation = json.dumps([request.get(key) for key in ("messages", "input", "contents")])
            nth = conversation.count(api[1])
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            # A request without tools asks for a title or a summary.
            for event in api[2](script(nth, conversation) if request.get("tools") else None, nth):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server

"""Runs an agent application against a scripted model on loopback, and prints the requests as a JSON list.

Start it in an empty network namespace. At each request the model commits the code that is staged, as an
agent would during its turn, and answers with one word.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

PORT = 8080
URL = f"http://127.0.0.1:{PORT}"
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1

_TOKENS = {"input_tokens": 1, "output_tokens": 1}
_SAID = {"type": "message", "id": "one", "role": "assistant"}
# The events of one streamed answer, by the end of each vendor's path.
_ANSWERS = {
    "/messages": [
        {"type": "message_start", "message": _SAID | {"content": [], "usage": _TOKENS}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Done."}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _TOKENS},
        {"type": "message_stop"},
    ],
    "/responses": [
        {
            "type": "response.output_item.done",
            "item": _SAID | {"content": [{"type": "output_text", "text": "Done."}]},
        },
        {"type": "response.completed", "response": {"id": "one"}},
    ],
    ":streamGenerateContent": [
        {"candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}, "finishReason": "STOP"}]}
    ],
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        events = next((events for end, events in _ANSWERS.items() if path.endswith(end)), None)
        if events is None:
            self.send_error(404)
            return
        self.server.requests.append(json.dumps(json.loads(request), ensure_ascii=False))
        subprocess.run(["git", "commit", "-m", "Work"], capture_output=True)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


def main():
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    with HTTPServer(("127.0.0.1", PORT), Model) as server:
        server.requests = []
        Thread(target=server.serve_forever, daemon=True).start()
        status = subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode
        print(json.dumps(server.requests))
    return status


if __name__ == "__main__":
    sys.exit(main())

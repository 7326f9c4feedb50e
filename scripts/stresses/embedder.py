"""An embedding server on loopback."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler
from typing import Any


class Embedder(BaseHTTPRequestHandler):
    """Stands in for a model's server: what is stressed is how vectors are kept."""

    def do_POST(self) -> None:
        try:
            texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
            vectors = [list(hashlib.sha256(text.encode()).digest()) for text in texts]
            data = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
            body = json.dumps({"data": data}).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except (OSError, ValueError):
            pass  # The client was killed.

    def log_message(self, format: str, *args: Any) -> None:
        pass

"""An HTTPS server on loopback, for the parts of a cluster that have to misbehave on demand."""

import contextlib
import http.client
import http.server
import json
import ssl
import threading
import time
from urllib.parse import parse_qsl, urlsplit

from .process import free_port


class Exchange(http.server.BaseHTTPRequestHandler):
    """One request, with its `route`, `query` and time of arrival, and the means to answer it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        self.route, self.query, self.arrived = url.path, dict(parse_qsl(url.query)), time.monotonic()
        self.is_watch = self.query.get("watch") in ("1", "true")
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.answer(self)

    do_POST = do_PATCH = do_GET

    def reply(self, status, body, headers=()):
        """`body` is bytes, a dict, or None to go on with `send_chunk`."""
        if isinstance(body, dict):
            body = json.dumps(body).encode()
        framing = {"Transfer-Encoding": "chunked"} if body is None else {"Content-Length": len(body)}
        self.send_response_only(status)
        for name, value in {"Content-Type": "application/json", **dict(headers), **framing}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body or b"")

    def send_chunk(self, data):
        """An empty one ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass


def failure(code, reason):
    return {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "reason": reason,
            "message": reason}


class StandIn(http.server.ThreadingHTTPServer):
    """A context manager. A subclass has answer(exchange), which may block until `closing` is set."""

    request_queue_size = 128

    def __init__(self, cert_dir):
        super().__init__(("127.0.0.1", free_port()), Exchange)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(cert_dir / "tls.crt", cert_dir / "tls.key")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def finish_request(self, client, address):
        with contextlib.suppress(OSError, http.client.HTTPException):
            with self._tls.wrap_socket(client, server_side=True) as secured:
                super().finish_request(secured, address)

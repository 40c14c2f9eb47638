"""An HTTP client that keeps one connection alive for each thread, and never retries."""

import http.client
import json
import select
import threading
from dataclasses import dataclass


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode(errors="replace")

    def json(self):
        return json.loads(self.body)


def _closed_by_peer(connection):
    poller = select.poll()
    poller.register(connection.sock, select.POLLIN)
    return bool(poller.poll(0))


class Endpoint:
    """HTTPS if `tls` is an ssl.SSLContext, else plain HTTP."""

    def __init__(self, port, tls=None, host="127.0.0.1", timeout=60):
        self.host, self.port, self.tls, self.timeout = host, port, tls, timeout
        self.url = f"{'https' if tls else 'http'}://{host}:{port}"
        self._local = threading.local()

    def new_connection(self):
        if self.tls:
            return http.client.HTTPSConnection(self.host, self.port, timeout=self.timeout, context=self.tls)
        return http.client.HTTPConnection(self.host, self.port, timeout=self.timeout)

    def request(self, method, path, body=None, headers=None):
        if not hasattr(self._local, "connection"):
            self._local.connection = self.new_connection()
        connection = self._local.connection
        if connection.sock and _closed_by_peer(connection):
            connection.close()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        except BaseException:
            connection.close()
            raise

    def get(self, path):
        return self.request("GET", path)

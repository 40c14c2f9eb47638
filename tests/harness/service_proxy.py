"""What kube-proxy does for a Service: each new connection goes to one of the ready servers."""

import contextlib
import itertools
import select
import socket
import socketserver
import threading

from .waiting import wait_until

# The delay before a change of readiness is noticed, which draining has to outlast.
PROBE_SECONDS = 0.5


class ServiceProxy(socketserver.ThreadingTCPServer):
    """A context manager. Add Servers to `servers`, and remove them, at any time."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address):
        super().__init__(address, None)
        self.servers = []
        self.ready = []
        self._clients = set()
        self._turns = itertools.count()
        self._closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        threading.Thread(target=self._probe, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def hang_up(self):
        """Ends the idle connections, and waits until the callers know: the next call makes a handshake."""
        clients = set(self._clients)
        for client in clients:
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_WR)
        wait_until(lambda: not clients & self._clients, "the callers to close their connections")

    def finish_request(self, client, _):
        ready = self.ready
        if not ready:
            return
        port = ready[next(self._turns) % len(ready)].https.port
        self._clients.add(client)
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
            _relay(client, server)
        self._clients.remove(client)

    def _probe(self):
        while not self._closing.wait(PROBE_SECONDS):
            self.ready = [server for server in list(self.servers) if _is_ready(server)]


def _is_ready(server):
    try:
        return server.admin.get("/readyz").status == 200
    except OSError:
        return False


def _relay(one, other):
    peers = {one: other, other: one}
    for end in peers:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        for source in select.select(list(peers), [], [])[0]:
            if not (data := source.recv(65536)):
                return
            peers[source].sendall(data)

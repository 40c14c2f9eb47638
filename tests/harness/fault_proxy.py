"""Stands between ownerguard and the real API server, to make the faults that it will not make on demand."""

import collections
import contextlib
import http.client
import json
import queue
import socket
import threading

from .stand_in import StandIn, failure

Seen = collections.namedtuple("Seen", "arrived route query is_watch refused")
Refusal = collections.namedtuple("Refusal", "code reason headers", defaults=[()])

GONE = Refusal(410, "Expired")
GONE_EVENT = json.dumps({"type": "ERROR", "object": failure(GONE.code, GONE.reason)}).encode() + b"\n"


class Watch:
    """A stream of events that is being relayed. A `silent` one stays open and passes on nothing."""

    def __init__(self):
        self.silent = False
        self.lines = queue.SimpleQueue()

    def end(self, last_words=b"", abruptly=False):
        self.lines.put((last_words, abruptly))

    def read_from(self, response):
        with contextlib.suppress(OSError, http.client.HTTPException):
            for line in response:
                if not self.silent:
                    self.lines.put(line)
        if not self.silent:
            self.end()


class FaultProxy(StandIn):
    """Relays everything, until `refuse` is set to a function from an Exchange to a Refusal or None.

    `seen` lists the requests so far, and `watches` holds the open ones.
    """

    def __init__(self, plane, directory):
        super().__init__(plane.authority.issue(directory))
        self.refuse = lambda exchange: None
        self.seen = []
        self.watches = set()
        self.cuts = 0
        self._cut = None
        self._plane = plane

    def __exit__(self, *_):
        self.end_watches()
        super().__exit__()

    def kubeconfig(self, token=None):
        """For the administrator, unless a token is given."""
        path = self._plane.write_kubeconfig("proxied", {"token": token or self._plane.api.token})
        path.write_text(path.read_text().replace(self._plane.url, self.url))
        return path

    def silence_watches(self):
        """Only those that are open now, as when a load balancer forgets its connections."""
        assert self.watches
        for watch in list(self.watches):
            watch.silent = True

    def end_watches(self, last_words=b""):
        for watch in list(self.watches):
            watch.end(last_words)

    def cut_event(self, containing, abruptly):
        """Ends the watch just short of the end of the next event that has this text."""
        self._cut = (containing.encode(), abruptly)

    def answer(self, exchange):
        refusal = self.refuse(exchange)
        self.seen.append(Seen(exchange.arrived, exchange.route, exchange.query, exchange.is_watch, refusal))
        if refusal:
            return exchange.reply(refusal.code, failure(refusal.code, refusal.reason), refusal.headers)
        request = (exchange.command, exchange.path, exchange.body or None, dict(exchange.headers))
        if exchange.is_watch:
            return self._relay_watch(exchange, request)
        response = self._plane.api.endpoint.request(*request)
        exchange.reply(response.status, response.body, _end_to_end(response.headers))

    def _relay_watch(self, exchange, request):
        upstream = self._plane.api.endpoint.new_connection()
        upstream.request(*request)
        response = upstream.getresponse()
        if response.status != 200:
            return exchange.reply(response.status, response.read(), _end_to_end(response.headers))
        watch = Watch()
        self.watches.add(watch)
        reader = threading.Thread(target=watch.read_from, args=(response,), daemon=True)
        reader.start()
        try:
            exchange.reply(200, None, _end_to_end(response.headers))
            self._pass_on(watch, exchange)
        finally:
            self.watches.remove(watch)
            with contextlib.suppress(OSError):
                socket.socket.shutdown(upstream.sock, socket.SHUT_RDWR)
            reader.join()
            upstream.close()

    def _pass_on(self, watch, exchange):
        while isinstance(line := watch.lines.get(), bytes):
            if self._cut and self._cut[0] in line:
                line, self._cut = (line[:-3], self._cut[1]), None
                self.cuts += 1
                break
            # Events need not line up with chunks.
            exchange.send_chunk(line[:len(line) // 2])
            exchange.send_chunk(line[len(line) // 2:])
        last_words, exchange.close_connection = line
        if last_words:
            exchange.send_chunk(last_words)
        if not exchange.close_connection:
            exchange.send_chunk(b"")


def _end_to_end(headers):
    return {name: headers[name] for name in ("Content-Type", "ETag", "Retry-After") if name in headers}

"""Clients that a well-behaved HTTP library cannot be, and bodies that no API server would send."""

import json
import select
import socket

from .objects import config_map
from .reviews import review

LARGEST_BODY = 20 * 2**20
PLACEHOLDER = "the value goes here"


def connect(endpoint, handshake=True):
    client = socket.create_connection((endpoint.host, endpoint.port), timeout=30)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if handshake and endpoint.tls:
        return endpoint.tls.wrap_socket(client, server_hostname=endpoint.host)
    return client


def post_header(length=None):
    """For a chunked body, if there is no length."""
    framing = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    lines = ["POST /validate HTTP/1.1", "Host: a", "Content-Type: application/json", framing, "", ""]
    return "\r\n".join(lines).encode()


def status_of_reply(client):
    return int(client.recv(65536).split()[1])


def hung_up(client):
    """Whether the server has closed the connection. What it sent before that stays unread."""
    poller = select.poll()
    poller.register(client, select.POLLRDHUP)
    return bool(poller.poll(0))


def with_raw_value(document, raw):
    """The JSON of `document`, with `raw` in the place of the string PLACEHOLDER."""
    return json.dumps(document).encode().replace(json.dumps(PLACEHOLDER).encode(), raw, 1)


def deeply_nested(depth):
    """Reviews by name, each with `depth` levels of nesting somewhere that is read or has to be skipped."""
    owners = [{"apiVersion": "v1", "kind": "ConfigMap", "name": name, "uid": name} for name in "ab"]
    plain = config_map("default", "deep", owners)
    places = {"content": review({**plain, "data": PLACEHOLDER}, plain),
              "old content": review(plain, {**plain, "data": PLACEHOLDER}),
              "metadata": review(config_map("default", "deep", managedFields=PLACEHOLDER)),
              "a reference": review(config_map("default", "deep", [PLACEHOLDER])),
              "the envelope": {"extra": PLACEHOLDER, **review(config_map("default", "deep"))}}
    shapes = {"lists": b"[" * depth + b"]" * depth, "maps": b'{"":' * depth + b"0" + b"}" * depth,
              "unclosed lists": b"[" * depth}
    for place, document in places.items():
        for shape, raw in shapes.items():
            yield f"{shape} in {place}", with_raw_value(document, raw)

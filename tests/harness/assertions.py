"""What a write through the API server should have been told. `words` must all appear in the message."""


def _assert_mentions(text, words):
    missing = [word for word in words if word not in text]
    assert not missing, f"{missing} not in: {text}"


def assert_clean(reply):
    assert reply.ok, reply["message"]
    assert reply.warnings == []


def assert_denied(reply, rule, *words):
    assert reply.code == 403, f"expected {rule}, got {reply.code} {reply.get('message')} {reply.warnings}"
    _assert_mentions(reply["message"], [f"{rule}: ", *words])


def assert_warned(reply, prefix, *words):
    assert reply.ok, reply["message"]
    assert any(warning.startswith(f"{prefix}: ") for warning in reply.warnings), (prefix, reply.warnings)
    _assert_mentions(" ".join(reply.warnings), words)

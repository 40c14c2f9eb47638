"""Reviews whose right answers are known, about owners that come and go in a real API server.

They are posted straight to the server, so that they go on while the API server is down.
"""

import contextlib
import http.client
import uuid

from .api import ApiError
from .objects import dangling, manifest, reference
from .outcomes import (ALLOWED, ELSEWHERE, MISSING, fill, filled_with, judge, wait_until_forgotten,
                       wait_until_indexed)
from .repeating import Repeating
from .waiting import wait_until


def assert_probes_answer(server):
    """Each on a new connection, as the kubelet makes them."""
    for endpoint in (server.admin, server.https):
        for path in ("/healthz", "/readyz"):
            with contextlib.closing(endpoint.new_connection()) as connection:
                connection.timeout = 5
                connection.request("GET", path)
                assert connection.getresponse().status == 200, f"{endpoint.url}{path}"


class SteadyReviews(Repeating):
    """Fails on a wrong verdict, a wrong uid, a late answer or a failed probe."""

    # A round has a dozen requests, and each denial waits a moment for the watch.
    rounds_before = 2
    rounds_after = 4

    def __init__(self, api, server, api_version="v1", kind="ConfigMap", **options):
        super().__init__(self._round, **options)
        self.api, self.server = api, server
        self.namespace = api.new_namespace("steady")
        self._type = (api_version, kind)
        self._excuses = None
        self._lasting = self.indexed_owner()

    def new_owner(self, name=None):
        return self.api.create(manifest(*self._type, self.namespace, name or f"owner-{uuid.uuid4()}"))

    def indexed_owner(self):
        owner = self.new_owner()
        wait_until_indexed(self.server, owner)
        return owner

    @contextlib.contextmanager
    def disturbed(self, *excuses):
        """Within it, the index may lag, and any review may have an outcome among `excuses`.

        On leaving, waits until the server follows the cluster again. From then on nothing is excused.
        """
        self._excuses = excuses
        yield
        witness = self.indexed_owner()
        self.api.delete(witness)
        wait_until_forgotten(self.server, witness)
        self._excuses = None

    def _round(self):
        assert_probes_answer(self.server)
        self._expect([ALLOWED], judge, self.namespace, reference(self._lasting))
        self._expect([MISSING], judge, self.namespace, self._never_existed())
        self._expect([ELSEWHERE], judge, "default", reference(self._lasting), with_lagging_index=[MISSING])
        with contextlib.suppress(_ClusterUnreachable):
            self._replace_an_owner()

    def _never_existed(self):
        return dangling(apiVersion=self._type[0], kind=self._type[1])

    def _replace_an_owner(self):
        first = self._change(self.new_owner)
        self._expect([ALLOWED], judge, self.namespace, reference(first))
        self._expect([filled_with(first)], fill, self.namespace, first)
        self._change(self.api.delete, first)
        second = self._change(self.new_owner, first["metadata"]["name"])
        self._expect([filled_with(second)], fill, self.namespace, second)
        self._expect([ALLOWED], judge, self.namespace, reference(second))
        self._change(self.api.delete, second)
        # The index may approve a deleted owner until the watch tells it.
        wait_until(lambda: self._expect([ALLOWED, MISSING], judge, self.namespace, reference(second))
                   == MISSING or self._excuses is not None, "a deleted owner to be refused", timeout=10)

    def _change(self, write, *arguments):
        try:
            return write(*arguments)
        except (OSError, http.client.HTTPException, ApiError) as error:
            if self._excuses is None:
                raise
            raise _ClusterUnreachable from error

    def _expect(self, right, ask, *arguments, with_lagging_index=()):
        before = self._excuses
        found = ask(self.server, *arguments, timeout=10 if before is None else 5)
        excuses = self._excuses if before is None else before
        acceptable = right if excuses is None else [*right, *with_lagging_index, *excuses]
        assert found in acceptable, f'{ask.__name__}{arguments} was "{found}", not one of {acceptable}'
        return found


class _ClusterUnreachable(Exception):
    """A write of ours failed, so what exists is no longer known."""

"""After etcd is restored, the index forgets the owners that the backup does not have."""

from tests.harness.assertions import assert_clean, assert_denied
from tests.harness.collector import create_all
from tests.harness.objects import config_map, reference, secret
from tests.harness.outcomes import wait_until_indexed
from tests.harness.waiting import wait_until

CONTROL_PLANE = {"controllers": None}


def test_an_owner_made_after_the_backup_is_denied(control_plane, api, guard, namespace, owner):
    server = guard()
    backup = control_plane.back_up_etcd()
    # These put the watch's resourceVersion so far ahead that the restored cluster does not catch up with it.
    *_, lost = create_all(api, [config_map(namespace, f"lost-{number}") for number in range(200)])
    wait_until_indexed(server, lost)

    control_plane.restore_etcd(backup)
    assert not api.exists(lost)
    wait_until(lambda: server.metric("ownerguard_watches", state="healthy"), "the watch to be back")
    assert_denied(api.create(secret(namespace, "doomed", [reference(lost)]), check=False), "missing-owner")
    assert_clean(api.create(secret(namespace, "sound", [reference(owner)])))
    wait_until_indexed(server, api.create(config_map(namespace, "made-since")))

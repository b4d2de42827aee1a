import os
import sys
import time

import pytest

from mrcourse.boundary import child, isolation
from mrcourse.boundary.channel import Channel
from mrcourse.boundary.child import Limits, Stopped
from mrcourse.boundary.isolation import Launcher
from mrcourse.boundary.link import RESPONDER, Lent, ProcessLink
from mrcourse.boundary.watchdog import TICK, Usage, charge
from tests.helpers.support import is_gone


@pytest.fixture(params=["pipes", "a socket"])
def link(request, monkeypatch):
    """Windows uses pipes."""
    if request.param == "a socket" and sys.platform == "win32":
        pytest.skip("a socket cannot be a process's stdin here")
    monkeypatch.setattr(child, "USE_SOCKET", request.param == "a socket")
    with ProcessLink(Launcher(limits=Limits(seconds=60)), RESPONDER) as started:
        yield started
    assert is_gone(started.pid)


def test_calls_go_in_one_batch_and_stop_at_an_error(link):
    results, raised = link.call(divmod, [(7, 2), (1, 0), (9, 3)])
    assert (results, raised.kind) == ([(3, 1)], "ZeroDivisionError")


def test_only_public_methods_of_what_was_lent_can_be_called(link):
    ours = []
    assert link.call(eval, [("x.append(4)", {"x": Lent(ours)})]).raised is None
    assert ours == [4]
    for code in ("x._call('__init__')", "type(x)(-5).append(1)"):
        with ProcessLink(Launcher(), RESPONDER) as other, pytest.raises(Stopped, match="not given"):
            other.call(eval, [(code, {"x": Lent(ours)})])
    link.call(exec, [("import sys; sys.kept = x", {"x": Lent(ours)})])
    with pytest.raises(Stopped, match="not given"):
        link.call(exec, [("import sys; sys.kept.append(5)", {})])
    assert ours == [4]


@pytest.mark.parametrize(
    ("call", "kind"), [((time.sleep, 999), "Timeout"), ((os._exit, 0), "Died")]
)
def test_a_process_that_hangs_or_dies_is_stopped(link, call, kind):
    link.call(len, [("",)])
    link.child.allow(1)
    with pytest.raises(Stopped, match=kind):
        link.call(call[0], [call[1:]])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a socket")
def test_a_process_is_not_charged_while_its_reply_waits_to_be_read(monkeypatch):
    with ProcessLink(Launcher(), RESPONDER) as link:
        link.call(len, [("",)])
        receive = Channel.receive
        monkeypatch.setattr(Channel, "receive", lambda *args: time.sleep(2) or receive(*args))
        link.child.allow(1)
        assert link.call(len, [("ab",)]).results == [2]
        assert not link.child.stopped


def test_a_vast_result_is_an_error_and_the_process_lives_on(link):
    assert "over 16 MB" in link.call(bytes, [(20 * 2**20,)]).raised.message
    assert link.call(len, [("ab",)]).results == [2]


def test_pools_of_the_default_size_obey_the_cap(monkeypatch):
    monkeypatch.setitem(isolation.SETTINGS, "PYTHON_CPU_COUNT", str(cores := os.cpu_count() + 1))
    sizes = (
        "len(__import__('multiprocessing.pool').pool.ThreadPool()._pool)",
        "__import__('concurrent.futures').futures.ProcessPoolExecutor()._max_workers",
    )
    with ProcessLink(Launcher(), RESPONDER) as link:
        assert link.call(eval, [(size, {}) for size in sizes]).results == [cores, cores]


def test_work_and_sleep_are_charged_and_being_held_up_hardly():
    assert charge(Usage(1), Usage(3), is_awaited=False) == 2
    assert charge(Usage(), Usage(), is_awaited=True) == TICK
    assert charge(Usage(), Usage(), is_awaited=False) == 0
    assert 0 < charge(Usage(), Usage(is_held_up=True), is_awaited=True) < TICK / 10

"""The one way of running a child process."""

import os
import socket
import subprocess
import sys
import time
from functools import partial

import pytest

from engine.child_process import ChildEnded, ChildProcess
from engine.work import INLINE


def test_values_and_errors_come_back_and_a_crash_is_named(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", str(tmp_path), *sys.path])
    with ChildProcess() as child:
        assert child.call(INLINE, partial(pow, 2, 10)) == 1024
        with pytest.raises(ZeroDivisionError):
            child.call(INLINE, partial(divmod, 1, 0))
        assert child.call(INLINE, partial(os.write, 1, b"noise")) == 5
        with pytest.raises(ChildEnded, match="exit status 3"):
            child.call(INLINE, partial(os._exit, 3))
        assert not child.alive


def test_a_call_that_takes_too_long_is_killed():
    with ChildProcess() as child, pytest.raises(TimeoutError):
        child.call(INLINE, partial(time.sleep, 60), timeout=0.1)


def test_a_busy_child_ends_with_its_parent():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        busy = f"import socket\nline = socket.create_connection({server.getsockname()})\nwhile True: pass"
        program = (
            "from functools import partial; from engine.child_process import ChildProcess\n"
            f"ChildProcess().finish_with(partial(exec, {busy!r}, {{}})); input()"
        )
        with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE) as parent:
            line, _ = server.accept()
            parent.kill()
        with line, pytest.raises(ConnectionError):  # noqa: PT012
            line.settimeout(30)
            if not line.recv(1):
                raise ConnectionResetError

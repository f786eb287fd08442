import os
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from protocol.common.cli import CommandError
from tessera import data_folder
from tessera.data_folder import lock_data_folder

NOBODY = 65534


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(data_folder, "LOCK_TIMEOUT_S", 0)


def refusal(data):
    with pytest.raises(CommandError) as caught, lock_data_folder(data):
        pass
    (line,) = str(caught.value).splitlines()
    return line


def test_a_new_folder_is_private(tmp_path):
    with lock_data_folder(tmp_path / "worlds" / "one"):
        assert stat.S_IMODE((tmp_path / "worlds" / "one").stat().st_mode) == 0o700


def test_a_folder_in_use_names_its_holder_each_time(tmp_path, impatient):
    for _ in range(2):
        with lock_data_folder(tmp_path):
            assert f"in use by pid {os.getpid()}:" in refusal(tmp_path)


def test_a_child_that_inherits_the_lock_keeps_it(tmp_path, impatient):
    with lock_data_folder(tmp_path) as lock_fd:
        heir = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[lock_fd])
    with heir:
        assert "in use" in refusal(tmp_path)


def test_a_dying_holder_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(data_folder, "LOCK_TIMEOUT_S", 30)
    with lock_data_folder(tmp_path) as lock_fd:
        heir = subprocess.Popen(["sleep", "0.3"], pass_fds=[lock_fd])
    with heir, lock_data_folder(tmp_path):
        assert (tmp_path / "lock").read_text() == f"{os.getpid()}\n"


@pytest.mark.parametrize("path", ["file", "file/below"])
def test_a_file_is_not_a_folder(tmp_path, path):
    (tmp_path / "file").touch()
    assert "a file is in the way" in refusal(tmp_path / path)


def test_a_folder_without_permission_is_refused():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o555)
        os.seteuid(user or NOBODY)  # root may write anywhere
        try:
            assert "Permission denied" in refusal(Path(name))
        finally:
            os.seteuid(user)


def test_errors_from_the_body_pass_through(tmp_path):
    with pytest.raises(FileExistsError), lock_data_folder(tmp_path):
        tmp_path.mkdir()

import os
import stat

import pytest

from eptx.worksheets.files import check_destination, replacing


def write(path, text):
    with replacing(path) as scratch:
        scratch.write_text(text)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path, mode):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    link.symlink_to("real.csv")
    write(link, "old")
    real.chmod(mode)
    write(link, "new")
    assert link.is_symlink() and real.read_text() == "new" and stat.S_IMODE(real.stat().st_mode) == mode
    assert set(tmp_path.iterdir()) == {real, link}


def test_a_read_only_file_is_refused(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(0o444)
    with pytest.raises(ValueError, match="read-only"):
        check_destination(tmp_path / "a")
    with pytest.raises(ValueError, match="read-only"):
        write(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "old"


def test_a_folder_that_takes_no_files_is_refused_before_the_work(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "mkdir", refuse)  # no mode stops root, who may run the tests
    with pytest.raises(ValueError, match="Permission denied"):
        check_destination(tmp_path / "a")


@pytest.mark.parametrize(("target", "cause"), [("gone/a", "doesn't exist"), (".", "a folder"), ("link", "loop")])
def test_a_link_is_checked_where_it_leads(tmp_path, target, cause):
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(ValueError, match=cause):
        check_destination(tmp_path / "link")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write(tmp_path / "pipe", "new")
        assert reader.read() == "new"

import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.errors import OutputError, UsageError
from newsroom.publish.files import ensure_writable, format_of, output_path, save, write_atomically
from tests.publish.samples import NOW, edition


def test_placeholders(home):
    path = output_path("~/{name}/{year}/{month}/{day}/{ Date }-{time}{{x}}.md", when=NOW, name="port news")
    assert path == home / "port-news/2031/03/10/2031-03-10-073000{x}.md"


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{dat}.md", "Did you mean {date}"),
        ("{date.md", "stray {"),
        ("", "not a file"),
        ("out/", "not a file"),
    ],
)
def test_a_bad_pattern_is_explained(pattern, message):
    with pytest.raises(UsageError) as error:
        output_path(pattern, when=NOW)
    assert message in str(error.value)


@given(st.text(max_size=300) | st.sampled_from(["..", "../../x", "/x", "~", "-rf", ".env", "語" * 300]))
def test_a_name_is_one_plain_part_of_the_path(name):
    path = output_path("{name}", when=NOW, name=name)
    assert path.parts == (path.name,)
    assert path.name[0] not in ".-~"
    assert len(path.name.encode()) < 200


def test_a_new_file_gets_its_folders_and_the_umask_s_mode():
    before = os.umask(0o027)
    try:
        write_atomically(Path("a/b/news.md"), "café")
    finally:
        os.umask(before)
    (path,) = Path("a/b").iterdir()
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == ("café".encode(), 0o640)


def test_a_link_is_followed_and_the_mode_kept():
    real, link = Path("real.md"), Path("link.md")
    real.write_text("old")
    real.chmod(0o604)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o604)


def test_a_full_disk_leaves_the_old_file_whole(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = Path("news.md")
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match="no space left"):
        write_atomically(path, "new")
    assert [file.read_text() for file in Path().iterdir()] == ["old"]


def test_a_pipe_is_written_to_not_replaced():
    pipe = Path("pipe")
    os.mkfifo(pipe)
    ensure_writable(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, "news")
        assert reader.read() == b"news"
    assert pipe.is_fifo()


def test_standard_output_may_be_a_log_that_the_shell_appends_to():
    log = Path("log")
    log.write_text("before ")
    code = "from newsroom.publish.files import *; write_atomically(Path('/dev/stdout'), 'news')"
    with log.open("a") as stdout:
        subprocess.run([sys.executable, "-c", code], stdout=stdout, cwd=Path(__file__).parents[2], check=True)
    assert log.read_text() == "before news"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (".", "is a folder"),
        ("file/news.md", "not a directory"),
        ("x" * 300, "too long"),
        ("loop", "symbolic"),
    ],
)
def test_an_unwritable_path_is_refused_beforehand(path, message):
    Path("file").touch()
    Path("loop").symlink_to("loop")
    with pytest.raises(OutputError, match=message):
        ensure_writable(Path(path))


def test_asking_beforehand_leaves_nothing_behind():
    ensure_writable(Path("a/b/news.md"))
    assert not list(Path().iterdir())


def test_the_suffix_chooses_the_format_unless_one_is_given():
    save(edition(), Path("a.JSON"))
    save(edition(), Path("b.json"), "html")
    save(edition(), Path("c"))
    assert json.loads(Path("a.JSON").read_bytes())["id"] == "d4e5f6"
    assert Path("b.json").read_bytes().startswith(b"<!doctype html>")
    assert Path("c").read_bytes().startswith(b"# Port Averil")
    assert format_of(Path("news.2031-03-10")) is None


@pytest.mark.parametrize("name", ["x.csv", "x.MP3", "x.pdf", "x.docx"])
def test_a_suffix_that_names_another_format_is_refused_before_any_work(cli, name):
    result = cli("write", "Port Averil", "-o", name)
    assert result.code == 2 and f"no {Path(name).suffix.lower()} format" in result.err
    assert not Path(name).exists()

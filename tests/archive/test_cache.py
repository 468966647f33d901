import random
from concurrent.futures import ThreadPoolExecutor

from newsroom.archive.cache import PageCache


def test_an_entry_lasts_across_processes_until_it_expires(tmp_path):
    cache = PageCache(tmp_path)
    cache.put("fresh", b"page", seconds=60)
    cache.put("stale", b"page", seconds=-1)
    later = PageCache(tmp_path)
    assert (later.get("fresh"), later.get("stale"), later.get("other")) == (b"page", None, None)


def test_it_stays_within_its_size_and_keeps_what_lasts_longest(tmp_path):
    cache = PageCache(tmp_path, max_bytes=100_000)
    for n in range(100):
        cache.put(f"page {n}", random.Random(n).randbytes(5_000), seconds=60 + n)
    kept = [n for n in range(100) if cache.get(f"page {n}")]
    assert 10 <= len(kept) <= 20
    assert kept == list(range(kept[0], 100))


def test_a_damaged_file_is_a_miss_and_is_replaced(tmp_path):
    (tmp_path / "pages.db").write_text("junk" * 500)
    cache = PageCache(tmp_path)
    assert cache.get("page") is None
    cache.put("page", b"text", seconds=60)
    assert cache.get("page") == b"text"


def test_a_folder_that_cannot_be_made_is_a_miss(tmp_path):
    (tmp_path / "file").touch()
    cache = PageCache(tmp_path / "file" / "cache")
    cache.put("page", b"text", seconds=60)
    assert cache.get("page") is None


def test_threads_share_it_and_keys_are_not_stored(tmp_path):
    cache = PageCache(tmp_path / "cache")
    keys = [f"https://feeds.example/?token=hunter{n}" for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: cache.put(key, b"text", seconds=60), keys))
    assert {cache.get(key) for key in keys} == {b"text"}
    assert not any(b"hunter" in path.read_bytes() for path in (tmp_path / "cache").iterdir())

import pytest

import newsroom
from newsroom.errors import UsageError


def test_a_drafts_files_are_read_only_when_named(tmp_path):
    clip, other = tmp_path / "quay.txt", tmp_path / "other.txt"
    clip.write_text("About 300 dockers walked out of the port on Monday.")
    other.write_text("The harbour master said that the cranes would be painted blue.")
    draft = f"Some 300 dockers walked out. [1]\n\n## Sources\n\n1. Quay, `{clip.as_uri()}`\n"

    with pytest.raises(UsageError, match=r"cites local files.*quay\.txt") as refusal:
        newsroom.check(draft, checker="rules")
    assert "--source" in refusal.value.hint

    unnamed = newsroom.check(draft, sources=[str(other)], checker="rules")
    assert not unnamed.passed
    assert "quay.txt" in unnamed.gaps[0]

    named = newsroom.check(draft, sources=[str(tmp_path)], checker="rules")
    assert named.passed
    assert not named.gaps

from datetime import timedelta

import pytest

from newsroom.archive.identity import BriefingIdentity
from newsroom.archive.ledger import Ledger, Owed, config_of_run
from newsroom.archive.store import Archive
from newsroom.errors import ArchiveError
from newsroom.records import Earlier, Told
from tests.archive.samples import NOON, edition


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path)


@pytest.fixture
def ledger(archive, tmp_path):
    (tmp_path / "config.toml").touch()
    ledger = Ledger(archive, BriefingIdentity("morning", tmp_path / "config.toml"))
    ledger.begin("a1", "terms", start=NOON)
    return ledger


def told(*titles):
    return [Told(Earlier("a1", NOON, title), (), (title,), ()) for title in titles]


def test_an_edition_and_its_debts_are_booked_together_or_not_at_all(archive, ledger):
    with archive.database.writing() as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON deliveries BEGIN SELECT RAISE(ABORT, 'full'); END")
    with pytest.raises(ArchiveError):
        ledger.publish(edition(), told("strike"), ["mail"])
    assert (archive.history(), ledger.memory()) == ([], {})


def test_memory_is_pruned_unless_its_pages_still_turn_up(ledger):
    ledger.publish(edition(), told("strike", "museum"), ["mail"])
    strike, _ = ledger.memory()
    ledger.succeed(seen=[strike], now=NOON + timedelta(days=40))
    ledger.succeed(seen=[], now=NOON + timedelta(days=50))
    assert list(ledger.memory()) == [strike]


@pytest.mark.parametrize("delivered", [True, False])
def test_an_erased_edition_stays_told_only_if_it_was_delivered(archive, ledger, delivered):
    ledger.publish(edition(), told("strike"), ["mail", "chat"])
    ledger.sent(Owed("a1", "mail"), parts=1, done=delivered)
    archive.delete(["a1"])
    assert (ledger.owed(), bool(ledger.memory())) == ([], delivered)


def test_a_new_destination_gets_no_old_editions(ledger):
    ledger.publish(edition(), [], ["mail"])
    ledger.pass_on(["mail", "chat"])
    assert ledger.owed() == [Owed("a1", "mail")]


def test_a_link_to_the_config_file_is_the_same_briefing(archive, ledger, tmp_path):
    ledger.publish(edition(), told("strike"), ["mail"])
    (link := tmp_path / "link.toml").symlink_to("config.toml")
    linked = Ledger(archive, BriefingIdentity("Morning", link))
    linked.open_run(NOON)
    linked.begin("b2", "terms", start=NOON)
    assert linked.memory() == ledger.memory() != {}
    assert config_of_run(archive, "b2") == link

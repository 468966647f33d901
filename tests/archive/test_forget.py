def test_forgetting_a_draft_erases_its_checkpoint(news, cli, home):
    news.publish("Ferry halted", "The island ferry was halted on Monday after engineers found two cracks.")
    cli("write", "ferry", "--review")
    checkpoints = home / "data/newsroom/checkpoints"
    assert list(checkpoints.glob("*.db"))
    assert cli("forget", "last").out == "Erased 1 edition.\n"
    assert list(checkpoints.iterdir()) == []


def test_a_blank_briefing_name_erases_nothing(cli):
    result = cli("forget", "--briefing", "", "--yes")
    assert (result.code, "needs a name" in result.err) == (2, True)

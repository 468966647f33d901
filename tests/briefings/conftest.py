import json

import pytest

from newsroom.cli.main import run
from tests.briefings.scene import Result
from tests.briefings.servers import Mailbox, Webhook
from tests.news_server import NewsServer


@pytest.fixture
def news():
    with NewsServer() as server:
        yield server


@pytest.fixture
def apprise(monkeypatch):
    monkeypatch.setattr("apprise.URLBase.throttle", lambda *_, **__: None)


@pytest.fixture
def mailbox(apprise):
    with Mailbox() as server:
        yield server


@pytest.fixture
def webhook(apprise, news):
    return Webhook(news)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            run([str(argument) for argument in arguments])
        return Result(ended.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def configure(news, home):
    path = home / "config/newsroom/config.toml"
    path.parent.mkdir(parents=True)
    path.with_name(".env").write_text("".join(f"{name}={value}\n" for name, value in news.env.items()))

    def write(more="", **keys):
        lines = [f"{key} = {json.dumps(value)}" for key, value in ({"topic": "Selwyn"} | keys).items()]
        path.write_text("\n".join(["[briefing.morning]", *lines, more]))
        return path

    return write

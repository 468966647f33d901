import json
import shlex
import sys

import pytest

from newsroom.extras import install_command, update_command

RECEIPT = '[tool]\nrequirements = [{ name = "newsroom", extras = ["mcp"], directory = "/src" }]'
GIT = {"url": "https://example.org/newsroom.git", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}


@pytest.fixture
def clone(tmp_path):
    return tmp_path / "my clone"


@pytest.fixture
def installed(monkeypatch, clone):
    """Lays out an environment as an installer leaves it, and returns the words of the hint for `web`."""

    def install(installer, record, files=None, home=clone.parent / "env"):
        info = home / "newsroom-0.1.0.dist-info"
        info.mkdir(parents=True)
        (info / "INSTALLER").write_text(installer)
        (info / "direct_url.json").write_text(json.dumps(record))
        for name, text in (files or {}).items():
            (home / name).write_text(text)
        monkeypatch.syspath_prepend(home)
        monkeypatch.setattr(sys, "prefix", str(home))
        return shlex.split(install_command("web"))

    return install


def test_a_clone_is_synced_without_losing_its_other_extras(installed, clone):
    words = installed("uv", {"url": clone.as_uri(), "dir_info": {"editable": True}}, home=clone / ".venv")
    assert words == ["uv", "sync", "--inexact", "--project", str(clone), "--extra", "web"]
    assert update_command("ddgs").endswith(" --upgrade-package ddgs")


def test_a_uv_tool_keeps_the_extras_that_it_has(installed, clone):
    words = installed("uv", {"url": clone.as_uri()}, {"uv-receipt.toml": RECEIPT})
    assert words == ["uv", "tool", "install", f"{clone}[mcp,web]"]
    assert update_command("ddgs") == "uv tool upgrade newsroom"


def test_pip_is_given_the_address_and_never_the_bare_name(installed):
    wanted = "newsroom[web] @ git+https://example.org/newsroom.git@v1"
    assert installed("pip\n", GIT) == [sys.executable, "-m", "pip", "install", wanted]
    assert update_command("ddgs").endswith(" -m pip install --upgrade ddgs")


def test_an_editable_install_stays_editable(installed, clone):
    words = installed("uv", {"url": clone.as_uri(), "dir_info": {"editable": True}})
    assert words == ["uv", "pip", "install", "--python", sys.executable, "--editable", f"{clone}[web]"]


def test_pipx_adds_to_its_own_environment(installed, clone):
    words = installed("pip", {"url": clone.as_uri()}, {"pipx_metadata.json": "{}"})
    assert words == ["pipx", "runpip", "env", "install", f"{clone}[web]"]


def test_with_no_record_of_its_origin_the_clone_is_meant(installed):
    assert installed("pip", {})[-1] == ".[web]"

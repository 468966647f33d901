import subprocess
import sys

import pytest


@pytest.fixture
def spawn():
    """Starts the real program, which can reach only what the settings point at."""
    started = []

    def start(*arguments, **options):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "stdin": subprocess.DEVNULL,
        } | options
        started.append(subprocess.Popen([sys.executable, "-m", "newsroom", *arguments], **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()

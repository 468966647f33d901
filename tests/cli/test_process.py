"""The command loads the SDKs' catalogues of types only when a name is wanted from one."""

import subprocess
import sys

SCRIPT = """
import sys
from newsroom.cli.process import tune_process
tune_process()

import httpx, langgraph.graph, langchain_openai
print("openai.types.batch" in sys.modules, "langsmith.types.run" in sys.modules, "click" in sys.modules)

from openai.types import Batch, chat
from openai.types.responses import Response
import langsmith.types
print(Batch.__name__, chat.__name__, Response.__name__, langsmith.types.Run.__name__)
print(hasattr(langsmith.types, "Nothing"))
"""


def test_a_catalogue_loads_on_first_use():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).splitlines() == [
        "False False False",
        "Batch openai.types.chat Response Run",
        "False",
    ]


ABANDONED = """
import signal, threading, time
from typing import Annotated
from pydantic import AfterValidator, TypeAdapter
from newsroom.background import in_background
from newsroom.cli import main

inside = threading.Event()
compiled = TypeAdapter(Annotated[int, AfterValidator(lambda _: inside.set() or time.sleep(0.0001))])

def work():
    while True:
        compiled.validate_python(1)

@main.app.command()
def interrupted():
    in_background(work)
    inside.wait()
    print("so far")
    signal.raise_signal(signal.SIGINT)

main.main()
"""


def test_ctrl_c_does_not_abort_the_process_while_a_thread_is_in_compiled_code():
    done = subprocess.run([sys.executable, "-c", ABANDONED, "interrupted"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (130, "so far\n")

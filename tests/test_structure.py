"""The rules of the house that import-linter cannot see."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import newsroom
from newsroom.api import arguments
from newsroom.options import OPTIONS, options_of

SOURCES = {path: path.read_text(encoding="utf-8") for path in Path(newsroom.__file__).parent.rglob("*.py")}


def test_a_class_name_means_one_thing():
    """Checkpoints rely on it. The Python API's two results extend the records of their names."""
    trees = map(ast.parse, SOURCES.values())
    names = Counter(
        node.name.lstrip("_") for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert {name for name, count in names.items() if count > 1} == {"Edition", "Checked"}


def test_threads_start_in_one_place():
    starts = ("threading.Thread(", "threading.Timer(", "PoolExecutor(")
    assert [path.name for path, text in SOURCES.items() if any(start in text for start in starts)] == [
        "background.py"
    ]


@pytest.mark.parametrize("call", ["write", "ask", "feature", "wire", "check", "brief"])
def test_the_python_types_follow_the_schema_of_options(call):
    typed = getattr(arguments, f"{call.title()}Options").__annotations__
    assert typed.keys() & OPTIONS.keys() == options_of(call).keys()

"""The benchmarks take too long to run here, but the code and the data that they name must exist."""

import ast
from inspect import ismodule

import pytest

from benchmarks import calibration, memory
from tests.support.processes import ROOT

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.name)
def test_every_name_that_a_benchmark_takes_from_a_module_exists(path):
    """Many imports are inside functions, to wait for Django's set-up, so importing the file would not find them."""
    nodes, imported = list(ast.walk(ast.parse(path.read_text("utf-8")))), {}
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), path, "exec"), imported)
    variables = {node.arg for node in nodes if isinstance(node, ast.arg)}
    variables |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    modules = {name: value for name, value in imported.items() if ismodule(value) and name not in variables}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)]
    used = {(node.value.id, node.attr) for node in attributes}
    assert [(name, part) for name, part in used if name in modules and not hasattr(modules[name], part)] == []


def test_the_benchmarks_find_their_data():
    assert memory.NOTES.is_file()
    assert [len(calibration.read(name)) for name in ("pairs", "posts_held_out")] == [91, 225]

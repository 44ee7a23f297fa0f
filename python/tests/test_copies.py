import ast
import json

import nbformat
import pytest
from conftest import ROOT

from quicgap.publish.choice import Choice
from quicgap.publish.copies import bind, places

TEMPLATES = ROOT / "notebooks"


@pytest.mark.parametrize("name", ["overview", "download", "video", "web", "root-cause", "paper"])
def test_a_committed_notebook_carries_no_output(name):
    notebook = json.loads((TEMPLATES / f"{name}.ipynb").read_text())
    nbformat.validate(notebook)
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert code and all(cell["outputs"] == [] and cell["execution_count"] is None for cell in code)


def test_a_run_s_name_is_bound_as_text():
    name = 'it\'s "$"\n'
    notebook = bind(TEMPLATES, Choice("overview", "a.overview", name, ""))
    lines = ast.parse(notebook.cells[1].source).body
    names = {line.targets[0].id: ast.literal_eval(line.value) for line in lines}
    assert names == {"FOLDER": f"../{name}", "FIGURES": "figures/a.overview"}


def test_running_a_copy_is_no_edit_but_a_changed_cell_or_a_foreign_file_is(tmp_path):
    path = tmp_path / "overview.ipynb"
    notebook = bind(TEMPLATES, Choice("overview", "overview", "", ""))
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="synthetic")]
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, path)
    assert places(tmp_path, "overview") == (path, [])

    notebook.cells[0].source += " Mine."
    nbformat.write(notebook, path)
    foreign = tmp_path / "overview.fresh-1.ipynb"
    foreign.write_text("no notebook")
    assert places(tmp_path, "overview") == (tmp_path / "overview.fresh-2.ipynb", [path, foreign])

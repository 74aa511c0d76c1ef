"""What goes wrong between finishing a notebook and handing it in."""

import json
from collections.abc import Callable
from io import BytesIO

import nbformat

from foldlab.demo.students import Notebook, Student

Upload = tuple[str, bytes]  # the end of the file's name, and its content


def has_mishap(number: int) -> bool:
    return number % ROUND in MISHAPS


def upload(student: Student) -> Upload:
    mishap = MISHAPS.get(student.number % ROUND, _intact)
    return mishap(student.notebook)


def _intact(notebook: Notebook) -> Upload:
    return ".ipynb", json.dumps(notebook, indent=1).encode()


def _from_colab(notebook: Notebook) -> Upload:
    notebook.cells[1:1] = [
        _code_cell("mount", "from google.colab import drive\ndrive.mount('/content/drive')"),
        _code_cell("install", "!pip install lightgbm\n%matplotlib inline"),
    ]
    for cell in notebook.cells:
        cell.metadata = {}
    notebook.metadata = {"colab": {"provenance": []}}
    return _intact(notebook)


def _scratch_left_in(notebook: Notebook) -> Upload:
    answer = next(c for c in notebook.cells if c.cell_type == "code" and "foldlab" in c.metadata)
    answer.source += "\n\nprint(try this later"
    notebook.cells.append(_code_cell("waiting", "while True:\n    input('Go on? ')"))
    return _intact(notebook)


def _printed_to_pdf(notebook: Notebook) -> Upload:
    from matplotlib.figure import Figure  # here, because it is slow and most classes never need it

    page, stream = Figure(), BytesIO()
    page.text(0.1, 0.9, "A simulated student's notebook, printed.")
    page.savefig(stream, format="pdf", metadata={"CreationDate": None})
    return ".pdf", stream.getvalue()


def _exported_as_script(notebook: Notebook) -> Upload:
    import jupytext

    return ".py", jupytext.writes(notebook, fmt="py:percent").encode()


def _cut_off(notebook: Notebook) -> Upload:
    suffix, data = _intact(notebook)
    return suffix, data[:300]


def _code_cell(name: str, source: str) -> Notebook:
    return nbformat.v4.new_code_cell(source, id=name)


# By a student's number; in a large class they come round again.
ROUND = 50
MISHAPS: dict[int, Callable[[Notebook], Upload]] = {
    2: _from_colab,
    5: _scratch_left_in,
    6: _printed_to_pdf,
    14: _exported_as_script,
    23: _cut_off,
}

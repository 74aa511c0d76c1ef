"""Graded labs on cross-validation. A notebook needs only `check` and `submit`."""

import sys

# nbformat imports jsonschema, which imports this optional grammar of IRIs where Jupyter has
# installed it. That takes over 3 s in every process, and no notebook schema has an IRI.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def check(question: str) -> None:
    """Run the public checks on one answer in this notebook, and show the feedback."""
    from foldlab.notebook import show_check  # here, so that the command starts without numpy

    show_check(question)


def submit(notebook: str | None = None) -> None:
    """Try the saved notebook as the grader will, and name the file to upload."""
    from foldlab.notebook import show_submission

    show_submission(notebook)

"""Graded labs on cross-validation. A notebook needs only `check`, `submit` and `review`."""

import sys
import warnings
from pathlib import Path

# nbformat imports jsonschema, which imports this optional grammar of IRIs where Jupyter has
# installed it. That takes over 3 s in every process, and no notebook schema has an IRI.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def check(question: str, hint: bool = False) -> None:
    """Run the public checks on one answer in this notebook. With `hint`, show its next hint."""
    from foldlab.notebook import checking, display  # here, so that the command starts without numpy

    display.show(checking.next_hint if hint else checking.check_answer, question)


def submit(notebook: str | None = None) -> None:
    """Try the saved notebook as the grader will, and name the file to upload."""
    from foldlab.notebook import display, submission

    display.show(submission.try_submission, notebook)


def review(notebook: str | None = None) -> None:
    """Run the saved notebook or script in a fresh Python, and show where its scores leak."""
    from foldlab.notebook import display, reviewing

    display.show(reviewing.review_saved, notebook)


if "IPython" in sys.modules and (Path(__file__).parents[1] / "checks" / "lab.json").exists():
    from foldlab.notebook.unanswered import explain_unanswered_questions

    # This is a student's copy, imported by their notebook.
    explain_unanswered_questions()
    # LightGBM 4.6 names the columns of an array, and scikit-learn 1.6 then warns at every use.
    warnings.filterwarnings("ignore", "X does not have valid feature names, but LGBM")

"""One question's result as HTML and as plain text. Students run this, so it needs no library."""

from foldlab.explain.markup import question_html
from foldlab.explain.text import question_text

__all__ = ["question_html", "question_text"]

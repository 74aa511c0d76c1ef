"""Written answers as HTML that can run nothing and load nothing."""

from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from foldlab.feedback.words import printable

LONGEST_MARKDOWN = 20_000  # characters; a longer answer is shown in full, but as it was typed

_parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
# Formulas are not typeset offline, but this keeps their `*` and `_` from turning into italics.
_parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
_parser.validateLink = lambda url: url.lower().startswith(("https://", "http://"))  # type: ignore[method-assign]


def markdown_html(text: str) -> str:
    if len(text) > LONGEST_MARKDOWN:
        return f"<pre>{escape(printable(text))}</pre>"
    return printable(_parser.render(text))

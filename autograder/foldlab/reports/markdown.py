"""Written answers as HTML that can run nothing, load nothing and link nowhere."""

from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from foldlab.explain.words import printable

LONGEST_MARKDOWN = 20_000  # characters; a longer answer is shown in full, but as it was typed

_parser = MarkdownIt("commonmark", {"html": False}).enable("table")
_parser.disable(["image", "link", "autolink", "reference"])  # an address is shown as it was typed
# Formulas are not typeset offline, but this keeps their `*` and `_` from turning into italics.
_parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)


def markdown_html(text: str) -> str:
    if len(text) > LONGEST_MARKDOWN:
        return f"<pre>{escape(printable(text))}</pre>"
    return printable(_parser.render(text))

"""Written answers as HTML that can run nothing, load nothing and link nowhere."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from foldlab.text import printable

LONGEST_MARKDOWN = 20_000  # characters; a longer answer is shown in full, but as it was typed
LONGEST_FORMULA = 1_000  # characters; this bounds how deeply one can be nested

_PASTED = re.compile(r"!\[[^\]\n]{0,300}\]\(attachment:([^\n]{1,300}?\.\w+|[^)\n]{1,300})\)")
_mathml = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, id_prefix="formula-")


def _formula(renderer: object, tokens: Sequence[Token], at: int, *context: object) -> str:
    """MathML, which browsers draw by themselves. A formula with an error is shown as typed."""
    token = tokens[at]
    if len(token.content) <= LONGEST_FORMULA:
        with suppress(LatexError):
            is_block = token.type != "math_inline"
            return _mathml.convert_with_local_state(token.content, displaystyle=is_block)
    return f"<code>{escape(token.markup + token.content + token.markup)}</code>"


def _pasted(state: StateInline, silent: bool) -> bool:
    """A picture that came with the notebook. Where the page lacks it, it is named."""
    found = _PASTED.match(state.src, state.pos, state.posMax)
    if found and not silent:
        pictures, name = state.env["pictures"], escape(unquote(found[1]))
        source = pictures.get(found[1]) or pictures.get(unquote(found[1]))
        state.push("html_inline", "", 0).content = (
            f'<img src="{escape(source)}" alt="The pasted picture {name}">'
            if source
            else f"<em>(the pasted picture {name})</em>"
        )
    state.pos = found.end() if found else state.pos
    return bool(found)


_parser = MarkdownIt("commonmark", {"html": False}).enable("table")
_parser.disable(["image", "link", "autolink", "reference"])  # an address is shown as it was typed
# Without digits outside its signs, "$5 or $6" is no formula.
_parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_parser.use(amsmath_plugin)
_parser.inline.ruler.before("emphasis", "pasted", _pasted)
for _kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
    _parser.add_render_rule(_kind, _formula)


def markdown_html(text: str, pictures: Mapping[str, str] | None = None) -> str:
    """`pictures` has the address of each pasted picture, by its name."""
    if len(text) > LONGEST_MARKDOWN:
        return f"<pre>{escape(printable(text))}</pre>"
    return _rendered(text, tuple((pictures or {}).items()))


@lru_cache(2048)  # a prompt is on every student's page, and an answer on two pages
def _rendered(text: str, pictures: tuple[tuple[str, str], ...]) -> str:
    return printable(_parser.render(printable(text), {"pictures": dict(pictures)}))

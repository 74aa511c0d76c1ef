"""Shows a message in whatever is running the notebook."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from foldlab.errors import UsageError
from foldlab.explain.words import spans
from foldlab.text import printable


@dataclass(frozen=True)
class Shown:
    text: str
    html: str


def paragraph(message: str, *, strong: bool = False) -> Shown:
    """`Backticks` mark code."""
    message = printable(message)
    inner = "".join(
        escape(span) if kind == "prose" else f"<code>{escape(span)}</code>"
        for kind, span in spans(message)
    )
    # The classes keep MathJax away from a student's dollar signs.
    opening = '<p class="tex2jax_ignore mathjax_ignore" style="margin:0.3em 0">'
    return Shown(message, f"{opening}{f'<b>{inner}</b>' if strong else inner}</p>")


def together(parts: Iterable[Shown]) -> Shown:
    parts = list(parts)
    return Shown("\n".join(part.text for part in parts), "".join(part.html for part in parts))


def current_shell() -> Any:
    """IPython's, or None in plain Python."""
    return InteractiveShell.instance() if InteractiveShell.initialized() else None


def show(compose: Callable[[Any], Shown], given: object) -> None:
    """A wrong call gets a plain message, and never a traceback that would stop Run All."""
    try:
        shown = compose(given)
    except UsageError as error:
        shown = paragraph(str(error))
    if shell := current_shell():
        shell.display_pub.publish({"text/html": shown.html, "text/plain": shown.text})
    else:
        print(shown.text)

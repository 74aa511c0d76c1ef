"""Run All on an unfinished notebook stops with a sentence, in place of a traceback."""

import ast
from contextlib import suppress
from traceback import walk_tb
from types import TracebackType
from typing import Any

from foldlab.notebook.display import current_shell, paragraph, show


def explain_unanswered_questions() -> None:
    shell = current_shell()
    waiting: dict[str, str] = {}  # each name that a stopped cell sets, and the function it needs

    def explain(_: object, kind: type, error: Exception, trace: TracebackType, **__: Any) -> None:
        frame = [frame for frame, _ in walk_tb(trace)][-1]
        is_in_notebook, function = frame.f_globals is shell.user_ns, frame.f_code.co_name
        if isinstance(error, NotImplementedError) and is_in_notebook and not error.args:
            waiting.update(dict.fromkeys(_names_set_by(shell.user_ns["In"][-1]), function))
            message = (
                "This cell is not written yet."
                if function.startswith("<")
                else f"This cell needs `{function}`, which is not written yet."
            )
            message += (
                " Put your code in place of `raise NotImplementedError()`, run that cell, and go "
                "on from there."
            )
        elif isinstance(error, NameError) and error.name in waiting and function.startswith("<"):
            message = (
                f"`{error.name}` comes from a cell above that stopped, because it needs "
                f"`{waiting[error.name]}`. Once that is written, run the cells again from there."
            )
        else:
            shell.showtraceback((kind, error, trace))
            return
        show(paragraph, message)

    if shell:
        shell.set_custom_exc((NotImplementedError, NameError), explain)


def _names_set_by(cell: str) -> set[str]:
    with suppress(SyntaxError):
        names = (node for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.Name))
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()

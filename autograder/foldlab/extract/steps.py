"""A notebook's statements with their effects, and what the lab's starter code is among them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from foldlab.extract.analysis import effects_of
from foldlab.extract.effects import Effects
from foldlab.extract.program import Statement
from foldlab.extract.splitting import Piece, split_cell
from foldlab.lab import Cell

_BROKEN_DEFINITION = re.compile(r"(?:@.*\n)*\s*(?:def|class)\s+(\w+)|\s*(\w+)\s*=(?!=)")


@dataclass(frozen=True, eq=False)
class Step:
    statement: Statement
    effects: Effects
    shape: str  # the same for two statements that differ only in layout, comments and docstrings
    is_broken: bool = False  # not valid Python
    is_stub: bool = False  # a function with nothing in it
    is_safe: bool = False  # it cannot fail
    can_wait: bool = True  # it is not written to cope with names that are missing

    @property
    def position(self) -> tuple[int, int]:
        return self.statement.cell, self.statement.line

    def moved(self, cell: int, line: int) -> "Step":
        return replace(self, statement=Statement(self.statement.source, cell, line))

    def is_repeatable(self, name: str) -> bool:
        """Whether a copy of it elsewhere gives the name an equal value."""
        effects = self.effects
        return name in effects.imports or (
            self.is_safe and name in effects.constants | effects.defines
        )

    def gives_function(self, name: str) -> bool:
        return name in self.effects.defines or name in self.effects.imports

    def may_give_function(self, name: str) -> bool:
        return self.gives_function(name) or name in self.effects.maybe_functions


def read_steps(cells: tuple[Cell, ...]) -> tuple[list[Step], list[Statement]]:
    """The statements of the code cells, and the magics and shell lines that were left out."""
    steps: list[Step] = []
    ignored: list[Statement] = []
    for number, cell in enumerate(cells, 1):
        if cell.kind == "code":
            found, magics = _analyse(cell.source)
            steps += (step.moved(number, step.statement.line) for step in found)
            ignored += (Statement(text, number, line) for line, text in magics)
    return steps, ignored


@lru_cache(maxsize=1024)  # most cells are the same across a class
def _analyse(source: str) -> tuple[tuple[Step, ...], tuple[tuple[int, str], ...]]:
    split = split_cell(source)
    return tuple(map(_step, split.pieces)), split.ignored


def _step(piece: Piece) -> Step:
    statement = Statement(piece.source, 0, piece.line)
    node = piece.node
    try:
        if node is not None:
            effects = effects_of(node)
            _drop_docstrings(node)
            is_function = isinstance(node, ast.FunctionDef)
            is_literal = isinstance(node, ast.Assign) and _is_literal(node)
            return Step(
                statement,
                effects,
                ast.dump(node),
                is_stub=isinstance(node, ast.FunctionDef) and all(map(_does_nothing, node.body)),
                is_safe=is_literal or (is_function and not effects.now.reads),
                can_wait=not isinstance(node, ast.Try | ast.If | ast.Delete),
            )
    except RecursionError:
        pass
    effects = Effects()
    if found := _BROKEN_DEFINITION.match(piece.source):
        effects.now.writes.add(found[1] or found[2])
        effects.defines.update(filter(None, [found[1]]))
    return Step(statement, effects, piece.source, is_broken=True)


def _is_literal(node: ast.Assign) -> bool:
    try:
        ast.literal_eval(node.value)
    except (ValueError, TypeError):
        return False
    return all(isinstance(target, ast.Name) for target in node.targets)


def _drop_docstrings(node: ast.stmt) -> None:
    for function in _functions(node):
        function.body = [
            item
            for item in function.body
            if not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant))
        ]


def _functions(node: ast.stmt) -> Iterator[ast.FunctionDef | ast.ClassDef]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node
        for item in node.body:
            yield from _functions(item)


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise) and node.exc:
        return ast.unparse(node.exc).startswith("NotImplementedError")
    return isinstance(node, ast.Pass)

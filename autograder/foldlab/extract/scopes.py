"""Which names belong to a function, a class or a comprehension."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from foldlab.extract import library


@dataclass
class Scope:
    name: str
    variables: set[str]
    is_class: bool = False
    outer: set[str] = field(default_factory=set)  # declared global
    used: set[str] = field(default_factory=set)  # the local variables that are read within it


def with_changeable_defaults(arguments: ast.arguments) -> Iterator[str]:
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return (item.arg for item, default in pairs if default and not library.is_constant(default))


def local_names(body: Sequence[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that a scope's code binds for itself, and those that it declares global."""
    bound: set[str] = set()
    outer: set[str] = set()
    shared: set[str] = set()
    pending = list(body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                bound.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(node.name)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Global | ast.Nonlocal):
            (outer if isinstance(node, ast.Global) else shared).update(node.names)
        elif isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, ast.Lambda):
            if isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
                bound.add(node.name)
            pending += ast.iter_child_nodes(node)
    return bound - outer - shared, outer

"""One code cell as top-level statements of plain Python, whatever else it holds."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MAX_REPAIRS = 200  # magics and syntax errors in one cell; each costs a new parse

_MAGIC = re.compile(r"(\s*)(?:[\w, ]+=\s*)?(?:%[a-zA-Z%]|!(?!=))|(\s*)(?:\?|[\w.]+\?\??\s*$)")
_TIMED = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%(?:time|prun) +(.*)")
_RUN_AS_PYTHON = ("time", "capture", "prun")
_CONTINUES = re.compile(r"\s|$|#|[)\]}]|(?:else|elif|except|finally)\b")


@dataclass(frozen=True)
class Piece:
    source: str
    line: int
    node: ast.stmt | None  # None if it is not valid Python


@dataclass(frozen=True)
class Split:
    pieces: tuple[Piece, ...]
    ignored: tuple[tuple[int, str], ...]  # the number and text of each magic or shell line


def split_cell(source: str) -> Split:
    lines = (textwrap.dedent(source) if source.lstrip("\n")[:1] in " \t" else source).split("\n")
    pieces: list[Piece] = []
    ignored: list[tuple[int, str]] = []
    for index, line in enumerate(lines):
        if magic := re.match(r"%%(\w+)", line):
            if magic[1] not in _RUN_AS_PYTHON:
                return Split((), ((index + 1, line),))
            lines[index] = ""
        elif line.strip() and not line.startswith("#"):
            break
    start, end = 0, len(lines)  # the lines to try next
    repairs = 0
    while start < len(lines):
        tree = _parse(lines, start, end)
        if isinstance(tree, ast.Module):
            pieces += _pieces(tree.body, lines, ignored)
            start, end = end, len(lines)
            continue
        repairs += 1
        if repairs > MAX_REPAIRS:
            pieces.append(Piece("\n".join(lines[start:]), start + 1, None))
            break
        fault = min(max((tree.lineno or 0) - 1, start), end - 1)
        if _remove_magic(lines, fault, ignored):
            continue
        first = _first_line(lines, start, fault)
        if first > start:
            end = first  # take what comes before the faulty statement, then meet it again
        elif fault > start and _is_stray(tree, _parse(lines, start, fault)):
            end = fault
        else:
            end = _next_statement(lines, fault)
            pieces += _faulty(lines, start, end, ignored)
            start, end = end, len(lines)
    return Split(tuple(piece for piece in pieces if piece.source), tuple(sorted(ignored)))


def _parse(lines: list[str], start: int, end: int) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse("\n" * start + "\n".join(lines[start:end]))
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):  # a null byte, or nesting past the parser
        return SyntaxError("", ("", end, 0, ""))


def _faulty(
    lines: list[str], start: int, end: int, ignored: list[tuple[int, str]]
) -> Iterable[Piece]:
    """A statement that does not parse. A function that is only indented by mistake is kept."""
    source = "\n".join(lines[start:end]).rstrip()
    if start and re.match(r"\s+def ", source):
        block = _parse([*lines[: start - 1], "if 1:", *lines[start:end]], start - 1, end)
        if isinstance(block, ast.Module) and isinstance(block.body[0], ast.If):
            return _pieces(block.body[0].body, lines, ignored)
    return [Piece(source, start + 1, None)]


def _remove_magic(lines: list[str], index: int, ignored: list[tuple[int, str]]) -> bool:
    """Only lines that the parser stops at come here, so a `%` or `!` in Python is safe."""
    line = lines[index]
    if timed := _TIMED.match(line):
        lines[index] = timed[1] + timed[2]
        return True
    if not _MAGIC.match(line):
        return False
    ignored.append((index + 1, line.strip()))
    lines[index] = line[: len(line) - len(line.lstrip())] + "pass"
    while line.endswith("\\") and index + 1 < len(lines):
        index += 1
        line, lines[index] = lines[index], ""
    return True


def _first_line(lines: list[str], start: int, index: int) -> int:
    """Where the top-level statement that holds a line begins."""
    while index > start and (_CONTINUES.match(lines[index]) or lines[index - 1].startswith("@")):
        index -= 1
    return index


def _next_statement(lines: list[str], index: int) -> int:
    index += 1
    while index < len(lines) and _CONTINUES.match(lines[index]):
        index += 1
    return index


def _is_stray(error: SyntaxError, before: ast.Module | SyntaxError) -> bool:
    """Whether a faulty line that seems to continue a statement comes after a finished one."""
    if isinstance(before, SyntaxError) or not before.body:
        return False
    last = before.body[-1]
    if isinstance(last, ast.FunctionDef):
        outdented = "unindent" in error.msg or (error.text or " ")[0] in ")]}"
        return outdented and isinstance(last.body[-1], ast.Return)
    return not hasattr(last, "body")


def _pieces(
    nodes: list[ast.stmt], lines: list[str], ignored: list[tuple[int, str]]
) -> Iterator[Piece]:
    for node in nodes:
        match node:
            case ast.If(test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant(name)])):
                yield from _pieces(node.body if name == "__main__" else node.orelse, lines, ignored)
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                for alias in names:  # one at a time, so that a missing one spares the rest
                    single = (
                        ast.ImportFrom(node.module, [alias], node.level)
                        if isinstance(node, ast.ImportFrom)
                        else ast.Import([alias])
                    )
                    yield Piece(ast.unparse(single), node.lineno, single)
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), _), args=arguments)
            ):
                yield from _exported_magic(arguments, node.lineno, lines, ignored)
            case ast.Pass():
                pass
            case _:
                yield _piece(node, lines)


def _exported_magic(
    arguments: list[ast.expr], line: int, lines: list[str], ignored: list[tuple[int, str]]
) -> Iterator[Piece]:
    """nbconvert writes `%%time` and its cell as a call with the code in a string."""
    match arguments:
        case [ast.Constant(magic), *_, ast.Constant(str(code))] if magic in _RUN_AS_PYTHON:
            for piece in split_cell(code).pieces:
                yield Piece(piece.source, line + piece.line - 1, piece.node)
        case _:
            ignored.append((line, lines[line - 1].strip()))


def _piece(node: ast.stmt, lines: list[str]) -> Piece:
    first = min([node.lineno, *(item.lineno for item in getattr(node, "decorator_list", []))])
    while first > 1 and first < node.lineno and not lines[first - 1].lstrip().startswith("@"):
        first -= 1  # a decorator whose expression starts on a later line
    own = lines[first - 1 : node.end_lineno]
    if not hasattr(node, "body") and not isinstance(node, ast.Match):  # it may share its lines
        own[-1] = own[-1].encode()[: node.end_col_offset].decode()
        own[0] = own[0].encode()[node.col_offset :].decode()
    return Piece("\n".join(own), first, node)

"""Compiles code so that each call, index and operator goes through a hook, and means the same.

`df[mask].mean()` becomes `HOOK(2, HOOK(1, "getitem")(df, mask).mean)()`, where 1 and 2 number the
places in the code, and the hook returns the function to call.
"""

import __future__

import ast
import re
from copy import deepcopy
from dataclasses import replace
from types import CodeType
from typing import NamedTuple, cast

from foldlab.leaks.evidence import Place

HOOK = "__foldlab_hook__"
SLICE = "__foldlab_slice__"  # the analysis may have a `slice` of its own
_ITERABLE = "__foldlab_iterable__"
_COLUMN = "__foldlab_column__"
_WRITE_BACK = f"""\
{_COLUMN} = {{column}}
if ({{table}}.__class__.__name__, {_COLUMN}.__class__.__name__) in [("DataFrame", "Series")]:
    {{column}} = {_COLUMN}"""
FILE_NAME = "<analysis>"
_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
    **{ast.USub: "neg", ast.Invert: "invert"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
# These look at their caller's variables, or lead only to the next operation.
_LEFT_ALONE = {"super", "locals", "globals", "vars", "dir", "eval", "exec", "isinstance", "range"}
_PLAIN_ATTRIBUTES = {"loc", "iloc", "at", "iat", "shape", "columns", "index", "dtypes"}


class Site(NamedTuple):
    place: Place
    is_unused: bool  # a call whose result is thrown away


def compile_watched(source: str, start: Place, sites: list[Site]) -> CodeType:
    """`sites` gains the places in this code."""
    indented = source[:1].isspace()  # taken out of `if __name__ == "__main__":`
    tree = ast.parse("if 1:\n" * indented + source)
    ast.increment_lineno(tree, start.line - 1 - indented)
    tree = ast.fix_missing_locations(_Rewriter(start, sites).visit(tree))
    flags = __future__.annotations.compiler_flag
    return cast(CodeType, compile(tree, FILE_NAME, "exec", flags, dont_inherit=True))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, start: Place, sites: list[Site]) -> None:
        self._start, self._sites = start, sites

    def _hook(self, function: ast.expr, number: int, is_unused: bool = False) -> ast.expr:
        self._sites.append(Site(replace(self._start, line=number), is_unused))
        return ast.Call(
            ast.Name(HOOK, ast.Load()), [ast.Constant(len(self._sites) - 1), function], []
        )

    def _operation(self, name: str, node: ast.expr | ast.stmt, *operands: ast.expr) -> ast.expr:
        arguments = [self.visit(operand) for operand in operands]
        call = ast.Call(self._hook(ast.Constant(name), node.lineno), arguments, [])
        return ast.copy_location(call, node)

    def visit_Call(self, node: ast.Call, is_unused: bool = False) -> ast.expr:
        function, node.func = node.func, ast.Constant(None)
        self.generic_visit(node)
        if isinstance(function, ast.Attribute):
            function.value = self.visit(function.value)
            node.func = self._hook(function, function.end_lineno or node.lineno, is_unused)
        elif isinstance(function, ast.Name) and function.id in _LEFT_ALONE:
            node.func = function
        else:
            node.func = self._hook(self.visit(function), node.lineno, is_unused)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            # Up to pandas 2, as on Colab, `df[c].fillna(0, inplace=True)` changes `df`.
            case ast.Call(ast.Attribute(column, "fillna" | "replace" | "clip")) as call if (
                _is_column(column) and _in_place(call)
            ):
                call.keywords = [each for each in call.keywords if each.arg != "inplace"]
                return self._assignment(deepcopy(column), call, node)
            case ast.Call() as call:
                node.value = self.visit_Call(call, is_unused=True)
                return node
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_plain = node.attr.startswith("_") or node.attr in _PLAIN_ATTRIBUTES
        if is_plain or not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        return self._operation("getattr", node, node.value, ast.Constant(node.attr))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        return self._operation("getitem", node, node.value, node.slice)

    def visit_Slice(self, node: ast.Slice) -> ast.AST:
        parts = (node.lower, node.upper, node.step)
        bounds = [self.visit(part or ast.Constant(None)) for part in parts]
        return ast.Call(ast.Name(SLICE, ast.Load()), bounds, [])

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if name := _OPERATORS.get(type(node.op)):
            return self._operation(name, node, node.left, node.right)
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if (name := _OPERATORS.get(type(node.op))) and not isinstance(node.operand, ast.Constant):
            return self._operation(name, node, node.operand)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1 and (name := _OPERATORS.get(type(node.ops[0]))):
            return self._operation(name, node, node.left, node.comparators[0])
        return self.generic_visit(node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        """`[f(row) for row in X]` has the rows of X, and `[X[i] for i in some]` has some."""
        loop = node.generators[0]
        binds = any(isinstance(each, ast.NamedExpr | ast.Await) for each in ast.walk(node))
        if len(node.generators) > 1 or loop.ifs or loop.is_async or binds:
            return self.generic_visit(node)
        iterable, loop.iter = self.visit(loop.iter), ast.Name(_ITERABLE, ast.Load())
        name, operands = "each", [loop.iter]
        match node.elt, loop.target:
            case ast.Subscript(ast.Name(table), ast.Name(index)), ast.Name(own) if (
                index == own != table
            ):
                name, operands = "gathered", [ast.Name(table, ast.Load()), loop.iter]
        hook = self._hook(ast.Constant(name), node.lineno)
        body = ast.Call(hook, [*operands, cast(ast.expr, self.generic_visit(node))], [])
        parameters = ast.arguments([], [ast.arg(_ITERABLE)], None, [], [], None, [])
        return ast.copy_location(ast.Call(ast.Lambda(parameters, body), [iterable], []), node)

    def visit_For(self, node: ast.For) -> ast.AST:
        """`for name, part in df.groupby(...)` takes tables where no call is written."""
        self.generic_visit(node)
        if isinstance(node.target, ast.Tuple):
            node.iter = ast.Call(self._hook(ast.Constant("pairs"), node.lineno), [node.iter], [])
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """An `except` that gives up on a fit must not hide that from the review."""
        giving_up = [each for each in node.handlers if _fits(node.body) and not _fits(each.body)]
        self.generic_visit(node)
        for handler in giving_up:
            handler.body.insert(0, ast.Expr(self._operation("gave_up", node, ast.Constant(None))))
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.AST]:
        if len(node.targets) > 1:
            return self.generic_visit(node)
        match node.targets[0]:
            # Up to pandas 2, `df[c][mask] = 0` changes `df` too.
            case ast.Subscript(
                (ast.Subscript(ast.Name(table)) | ast.Attribute(ast.Name(table))) as column
            ) as target if _is_column(column):
                text = _WRITE_BACK.format(column=ast.unparse(column), table=table)
                take, give_back = ast.parse(text).body
                for each in (*ast.walk(take), *ast.walk(give_back)):
                    ast.copy_location(each, node)
                target.value = ast.Name(_COLUMN, ast.Load())
                change = self._assignment(target, node.value, node)
                return [self.visit(take), change, self.visit(give_back)]
        return self._assignment(node.targets[0], node.value, node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        name = _OPERATORS.get(type(node.op))
        if not name or any(isinstance(part, ast.Call) for part in ast.walk(node.target)):
            return self.generic_visit(node)  # the target may not be evaluated twice
        before = deepcopy(node.target)
        before.ctx = ast.Load()
        value = self._operation(f"i{name.rstrip('_')}", node, before, node.value)
        return self._assignment(node.target, value, node, is_rewritten=True)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]  # patterns hold no calls
        return node

    def _assignment(
        self, target: ast.expr, value: ast.expr, node: ast.stmt, is_rewritten: bool = False
    ) -> ast.stmt:
        value = value if is_rewritten else self.visit(value)
        match target:
            case ast.Subscript(owner, key):
                name = "setitem"
            case ast.Attribute(owner, attribute) if not attribute.startswith("_"):
                name, key = "setattr", ast.Constant(attribute)
            case _:
                return ast.copy_location(ast.Assign([self.visit(target)], value), node)
        owner, key = self.visit(owner), self.visit(key)
        # The value comes first, as Python evaluates it first.
        call = ast.Call(self._hook(ast.Constant(name), node.lineno), [value, owner, key], [])
        return ast.copy_location(ast.Expr(call), node)


def _fits(statements: list[ast.stmt]) -> bool:
    return any(re.search(r"\.fit\(|cross_val", ast.unparse(each)) for each in statements)


def _is_column(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(ast.Name(), ast.Name() | ast.Constant()):
            return True
        case ast.Attribute(ast.Name(), name):
            return name not in _PLAIN_ATTRIBUTES
    return False


def _in_place(call: ast.Call) -> bool:
    return any(
        each.arg == "inplace" and getattr(each.value, "value", None) is True
        for each in call.keywords
    )

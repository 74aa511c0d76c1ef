"""Reads a statement's effects off its syntax tree."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from foldlab.extract import library
from foldlab.extract.effects import EVERYTHING, Effects
from foldlab.extract.flow import Reach, Source, reached, result_of, returned_by
from foldlab.extract.scopes import Scope, local_names, with_changeable_defaults

_SUBJECT = "subject@match"
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def effects_of(node: ast.stmt) -> Effects:
    reader = _Reader()
    reader.visit(node)
    return reader.effects


class _Reader(ast.NodeVisitor):
    """Visiting an expression gives the variables whose objects its value may share."""

    def __init__(self) -> None:
        self.effects = Effects()
        self.phase = self.effects.now
        self.scopes: list[Scope] = []
        self.function = ""

    def sources(self, *nodes: ast.AST | None) -> set[Source]:
        found = {source for node in nodes if node for source in self.visit(node) or ()}
        return self.phase.flow.funnel(found)

    def variable(self, name: str) -> str:
        for scope in reversed(self.scopes):
            if name in scope.outer:
                break
            if name in scope.variables and (not scope.is_class or scope is self.scopes[-1]):
                return f"{name}@{scope.name}"
        return name

    def bind(self, name: str, sources: set[Source], kind: set[str] | None = None) -> None:
        variable = self.variable(name)
        self.phase.flow.link(sources, variable)
        if variable == name:
            self.phase.writes.add(name)
            if self.phase is self.effects.now:
                self.effects.binds.add(name)
                if kind is not None:
                    kind.add(name)

    def assign(self, target: ast.expr, sources: set[Source], kind: set[str] | None = None) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, sources, kind)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                for item in items:
                    self.assign(item, reached(sources, Reach.PART), kind)
            case ast.Starred(value=inner):
                self.assign(inner, sources)
            case ast.Attribute(value=owner) | ast.Subscript(value=owner):
                self.sources(getattr(target, "slice", None))
                owners = self.sources(owner)
                self.phase.flow.change(owners, storing=sources)
                self.effects.patches.update(name for name, _ in owners if "@" not in name)
                if isinstance(owner, ast.Call) and library.called_name(owner) == "globals":
                    self.phase.writes.add(EVERYTHING)

    def block(self, *nodes: ast.AST) -> None:
        """Code that may not run, so that what it binds is not bound for sure."""
        before = set(self.effects.binds)
        self.sources(*nodes)
        self.effects.binds = before

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        self.scopes.append(scope)
        yield
        self.scopes.pop()

    def generic_visit(self, node: ast.AST) -> set[Source]:
        sources = self.sources(*ast.iter_child_nodes(node))
        match node:
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                return reached(sources, Reach.HOLDER)
            case ast.BinOp(op=ast.Add() | ast.Mult() | ast.BitOr()):  # they also join containers
                return reached(sources, Reach.HOLDER)
            case ast.Attribute() | ast.Starred():
                return reached(sources, Reach.PART)
            case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.JoinedStr():
                return set()
            case ast.Return() | ast.Yield() | ast.YieldFrom():
                self.phase.flow.link(sources, returned_by(self.function))
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self.bind(name, {(_SUBJECT, Reach.PART)})
        return sources

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> set[Source]:
        variable = self.variable(node.id)
        maybe_global = variable == node.id or self.scopes[-1].is_class
        if maybe_global and (self.phase is self.effects.later or node.id not in self.effects.binds):
            self.phase.reads.add(node.id)
        for scope in self.scopes if variable != node.id else ():
            scope.used.add(variable)
        return {(variable, Reach.SAME)}

    def visit_Subscript(self, node: ast.Subscript) -> set[Source]:
        self.visit(node.slice)
        return reached(self.sources(node.value), Reach.PART)

    def visit_Call(self, node: ast.Call) -> set[Source]:
        name, flow = library.called_name(node), self.phase.flow
        positional = [self.sources(argument) for argument in node.args]
        named = {keyword: self.sources(keyword.value) for keyword in node.keywords}
        arguments = flow.funnel(set[Source]().union(*positional, *named.values()))
        self.phase.calls.add(name)
        reads, writes = library.hidden_state(node)
        self.phase.reads |= reads
        self.phase.writes |= writes | ({EVERYTHING} if name == "exec" else set())
        if name in library.IN_PLACE and positional:
            flow.change(positional[0], storing=arguments - positional[0])
        for keyword, sources in named.items():
            if keyword.arg in ("out", "random_state", "seed", "rng") or (
                keyword.arg in ("copy", "inplace") and (sources := arguments)
            ):
                flow.change(sources)
        for argument in node.args[:2]:
            if isinstance(argument, ast.Name | ast.Lambda):  # map(function, items)
                flow.offer(getattr(argument, "id", "lambda"), reached(arguments, Reach.PART))
        flow.offer(name, arguments)
        if isinstance(node.func, ast.Name):
            self.visit(node.func)
            flow.call(self.variable(name), arguments, fresh=library.is_fresh(name))
            return {(result_of(self.variable(name)), Reach.PART), (returned_by(name), Reach.PART)}
        owners = self.sources(getattr(node.func, "value", node.func))
        own_method = {(returned_by(name), Reach.PART)}
        flow.offer(name, owners)
        if name == "update" and (result_of("globals"), Reach.PART) in owners:
            self.phase.writes.add(EVERYTHING)
        if library.is_fresh(name):
            return own_method
        if name in library.CONTAINER_METHODS:
            is_unbound = not owners.isdisjoint(
                (kind, Reach.SAME) for kind in ("list", "dict", "set")
            )
            flow.change(arguments if is_unbound else owners, storing=arguments)
        elif name in ("fit", "fit_transform"):
            flow.change(reached(owners, Reach.PART))
            arguments = set()
        elif name not in library.READING_METHODS:
            flow.change(reached(owners, Reach.PART))
            if not isinstance(node.func, ast.Attribute):  # steps[0](data)
                flow.change(reached(arguments, Reach.PART))
        return own_method | reached(owners | arguments, Reach.PART)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> set[Source]:
        if node.value is None:
            return set()
        sources = self.sources(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.assign(target, sources, self.kind_of(node.value, target))
            if isinstance(node.value, ast.Lambda) and isinstance(target, ast.Name):
                self.phase.flow.rename("lambda", target.id, self.effects.later.flow)
        return sources

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def kind_of(self, value: ast.expr, target: ast.expr) -> set[str] | None:
        if library.is_constant(value):
            return self.effects.constants
        if isinstance(value, ast.Lambda):
            return self.effects.defines
        if getattr(target, "id", None) in self.phase.calls:  # cv_error = cv_error(...)
            return None
        open_ended = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.IfExp | ast.Tuple
        return self.effects.maybe_functions if isinstance(value, open_ended) else None

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        sources = self.sources(node.target)
        self.phase.flow.change(sources, storing=self.sources(node.value))
        self.assign(node.target, sources)

    def visit_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.visit(target)
            self.assign(target, set(), self.effects.deletes)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.bind(name, set(), self.effects.imports)
            if name == EVERYTHING or (isinstance(node, ast.Import) and not alias.asname):
                self.effects.binds.discard(name)  # `import a.b` adds to what `import a.c` gave

    visit_ImportFrom = visit_Import

    def visit_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self.block(*node.body)
        self.block(*node.orelse)

    visit_While = visit_If

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        before = set(self.effects.binds)
        self.iterate(node.target, self.sources(node.iter))
        self.block(*node.body)
        self.effects.binds = before
        self.block(*node.orelse)

    visit_AsyncFor = visit_For

    def iterate(self, target: ast.expr, sources: set[Source]) -> None:
        self.assign(target, reached(sources, Reach.PART))

    def visit_Try(self, node: ast.Try | ast.TryStar) -> None:
        self.block(*node.body, *node.orelse)
        for handler in node.handlers:
            self.block(handler)
        self.block(*node.finalbody)

    visit_TryStar = visit_Try

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self.bind(node.name, set())
        self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> None:
        self.phase.flow.link(self.sources(node.subject), _SUBJECT)
        for case in node.cases:
            self.block(case)

    def visit_With(self, node: ast.With | ast.AsyncWith) -> None:
        before = set(self.effects.binds)
        for item in node.items:
            sources = self.sources(item.context_expr)
            if item.optional_vars:
                self.assign(item.optional_vars, sources)
        self.sources(*node.body)
        self.effects.binds = before  # a context manager can swallow an error

    visit_AsyncWith = visit_With

    def visit_ListComp(self, node: _Comprehension) -> set[Source]:
        first = self.sources(node.generators[0].iter)
        names = local_names([loop.target for loop in node.generators])[0]
        with self.inside(Scope(f"{self.function}:{node.lineno}", names)):
            for index, loop in enumerate(node.generators):
                self.iterate(loop.target, self.sources(loop.iter) if index else first)
                self.sources(*loop.ifs)
            items = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            return reached(self.sources(*items), Reach.HOLDER)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_FunctionDef(self, node: _Function) -> set[Source]:
        name = getattr(node, "name", "lambda")
        decorators = self.decorate(node)
        defaults = [item for item in [*node.args.defaults, *node.args.kw_defaults] if item]
        given = f"defaults of {name}"  # they last like a global variable
        self.phase.flow.link(self.sources(*defaults), given)
        self.effects.later.reads.add(given)
        body: Sequence[ast.AST] = node.body if isinstance(node.body, list) else [node.body]
        parameters = [
            item.arg for item in ast.iter_child_nodes(node.args) if isinstance(item, ast.arg)
        ]
        names, outer = local_names(body)
        saved, self.effects.has_code = (self.phase, self.function), True
        self.phase, self.function = self.effects.later, name
        scope = Scope(name, names | set(parameters), outer=outer)
        with self.inside(scope):
            variables = [self.variable(parameter) for parameter in parameters]
            self.phase.flow.accept(name, variables, {(given, Reach.SAME)})
            self.effects.state.update(map(self.variable, with_changeable_defaults(node.args)))
            value = self.sources(*body)
        if isinstance(node, ast.Lambda):
            self.phase.flow.link(value, returned_by(name))
        self.phase, self.function = saved
        enclosed = (item for item in scope.used if not item.endswith(f"@{name}"))
        held = {(variable, Reach.HOLDER) for variable in enclosed} | decorators
        if not isinstance(node, ast.Lambda):
            self.bind(name, held, self.effects.defines)
        return held

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        held = self.decorate(node) | self.sources(*node.bases, *node.keywords)
        with self.inside(Scope(node.name, local_names(node.body)[0], is_class=True)):
            for item in node.body:
                self.visit(item)
                if isinstance(item, ast.Assign | ast.AnnAssign) and item.value:
                    if not library.is_constant(item.value):
                        self.effects.state.add(node.name)
                    held |= self.sources(item.value)
        self.effects.later.flow.rename("__init__", node.name, self.effects.later.flow)
        self.bind(node.name, reached(held, Reach.HOLDER), self.effects.defines)

    def decorate(self, node: _Function | ast.ClassDef) -> set[Source]:
        decorators = getattr(node, "decorator_list", [])
        if decorators:
            self.phase.calls.add("@")
        return self.sources(*decorators)

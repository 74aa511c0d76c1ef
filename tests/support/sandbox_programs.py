"""Small programs for the sandbox's tests."""

from textwrap import dedent

from foldlab.extract.program import Program, Statement
from foldlab.sandbox.evidence import Request


def program(*sources):
    """Each source is one statement, in a cell of its own."""
    statements = (Statement(dedent(text).strip(), n, 1) for n, text in enumerate(sources, 1))
    return Program(tuple(statements))


def function(body, name="f"):
    lines = dedent(body).strip().split("\n")
    return "\n    ".join([f"def {name}():", *lines])


def call(name="f", seconds=10.0):
    return Request(name, {}, seconds)

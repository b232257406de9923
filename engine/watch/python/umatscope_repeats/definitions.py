"""Finds where a file of the watched program defines the value of an argument."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterator

from umatscope_hook.kept import DRAWING, PURE, source_copy_of
from umatscope_trials.source import Source, called_name

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_LONGEST_CHAIN = 8


class Definitions(Source):
    """For the text of a file as it has run. Making one raises OSError if the hook has left none."""

    def __init__(self, path: str, folder: str) -> None:
        with open(source_copy_of(path, folder), "rb") as file:
            self.stored = file.read()
        self.encoding = tokenize.detect_encoding(io.BytesIO(self.stored).readline)[0]
        #: With its own line ends.
        self.text = self.stored.decode(self.encoding)
        super().__init__(path, re.sub(r"\r\n?", "\n", self.text))
        self._nodes = list(ast.walk(self.tree))
        self._modules = {(each.asname or each.name).partition(".")[0] for node in self.imports for each in node.names}

    def call_at(self, line: int, function: str) -> ast.Call | None:
        """It is None unless that line has exactly one call of the function."""
        calls = self.calls_at(line, function.rpartition(".")[2])
        return calls[0] if len(calls) == 1 else None

    @staticmethod
    def is_plain(call: ast.Call) -> bool:
        """Whether each of its arguments stands by itself, without * or **."""
        return not any(isinstance(each, ast.Starred) for each in call.args) and all(each.arg for each in call.keywords)

    @classmethod
    def argument_of(cls, call: ast.Call, position: int, name: str) -> ast.expr | None:
        """`position` is -1 for one that has only a keyword."""
        by_position = call.args[position] if 0 <= position < len(call.args) and cls.is_plain(call) else None
        return next((each.value for each in call.keywords if each.arg == name), by_position)

    def _function_around(self, node: ast.AST) -> ast.AST | None:
        return next((each for each in self._around(node) if isinstance(each, _FUNCTIONS)), None)

    def _assigned(self, target: ast.AST) -> ast.expr | None:
        parent = self.parents[target]
        if isinstance(parent, ast.AnnAssign) or (isinstance(parent, ast.Assign) and len(parent.targets) == 1):
            return parent.value
        if isinstance(parent, (ast.Tuple, ast.List)):
            values = self._assigned(parent)
            if isinstance(values, (ast.Tuple, ast.List)) and len(values.elts) == len(parent.elts):
                return next(value for value, each in zip(values.elts, parent.elts) if each is target)
        return None

    def _passed(self, function: ast.AST, parameter: ast.arg) -> ast.expr | None:
        """What the one call of a function passes for a parameter, or else its default."""
        if not isinstance(function, ast.FunctionDef):
            return None
        name = getattr(self.parents[function], "name", "") if function.name == "__init__" else function.name
        uses = [each for each in self._nodes if name in (getattr(each, "id", 0), getattr(each, "attr", 0))]
        call = self.parents[uses[0]] if len(uses) == 1 else None
        parameters = [*function.args.posonlyargs, *function.args.args]
        if (
            not isinstance(call, ast.Call)
            or call.func is not uses[0]
            or not self.is_plain(call)
            or parameter not in parameters
        ):
            return None
        position = parameters.index(parameter) - isinstance(self.parents[function], ast.ClassDef)
        defaults = dict(zip(reversed(parameters), reversed(function.args.defaults)))
        return self.argument_of(call, position, parameter.arg) or defaults.get(parameter)

    def mentions(self, node: ast.expr) -> list[ast.AST]:
        """All places that set or read the variable or the attribute of self that a node names."""
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
            return [
                each
                for each in self._nodes
                if getattr(each, "attr", 0) == node.attr
                or (getattr(each, "id", 0) == node.attr and isinstance(self.parents[self.parents[each]], ast.ClassDef))
            ]
        if not isinstance(node, ast.Name):
            return []
        if any(isinstance(each, (ast.Global, ast.Nonlocal)) and node.id in each.names for each in self._nodes):
            return []
        named = [
            each
            for each in self._nodes
            if isinstance(each, (ast.Name, ast.arg)) and node.id in (getattr(each, "id", 0), getattr(each, "arg", 0))
        ]
        owners = {self._function_around(each) for each in named if not isinstance(getattr(each, "ctx", 0), ast.Load)}

        def owner_of(mention: ast.AST) -> ast.AST | None:
            return next((each for each in self._around(mention) if each in owners), None)

        return [each for each in named if owner_of(each) is owner_of(node)]

    def _definition_of(self, node: ast.expr) -> ast.expr | None:
        """It is None unless the node is a name that is set once."""

        def sets(mention: ast.AST) -> bool:
            parent = self.parents[mention]
            return not isinstance(getattr(mention, "ctx", 0), ast.Load) or (
                isinstance(parent, ast.Subscript) and parent.value is mention and not isinstance(parent.ctx, ast.Load)
            )

        stores = list(filter(sets, self.mentions(node)))
        if len(stores) != 1:
            return None
        function = self._function_around(stores[0])
        return (
            self._passed(function, stores[0])
            if function and isinstance(stores[0], ast.arg)
            else self._assigned(stores[0])
        )

    def chain_from(self, node: ast.expr) -> Iterator[ast.expr]:
        """The node itself, and for as long as that is a name that is set once, what it is set to."""
        link: ast.expr | None = node
        for _ in range(_LONGEST_CHAIN):
            if link is not None:
                yield link
                link = self._definition_of(link)

    def is_of_module(self, node: ast.expr) -> bool:
        """Such as cv2.THRESH_OTSU or numpy.ones."""
        return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in self._modules

    def _is_only_read(self, mention: ast.AST) -> bool:
        """Whether it is where a name is set, or an argument that a function of cv2 leaves alone."""
        call = self.parents[mention]
        call = self.parents[call] if isinstance(call, ast.keyword) else call
        name = "cv2." + called_name(call) if isinstance(call, ast.Call) else ""
        is_canvas = isinstance(call, ast.Call) and name in DRAWING and mention in call.args[:1]
        return not isinstance(getattr(mention, "ctx", 0), ast.Load) or (name in PURE and not is_canvas)

    def is_constant(self, node: ast.expr, depth: int = 0) -> bool:
        """Whether its value follows from the file's text alone."""
        *names, node = self.chain_from(node)
        # A list or an array can be filled after it has been made.
        others = (each for name in names for each in self.mentions(name) if each not in names)
        if isinstance(node, (ast.List, ast.Call)) and not all(map(self._is_only_read, others)):
            return False
        if isinstance(node, ast.Constant) or self.is_of_module(node):
            return True
        if depth > _LONGEST_CHAIN or not isinstance(node, (ast.UnaryOp, ast.BinOp, ast.Tuple, ast.List, ast.Call)):
            return False
        parts = [each.value if isinstance(each, ast.keyword) else each for each in ast.iter_child_nodes(node)]
        return all(self.is_constant(part, depth + 1) for part in parts if isinstance(part, ast.expr))

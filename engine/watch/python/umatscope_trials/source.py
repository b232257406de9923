"""Reads a file of the watched program, to say where the result of a call is used."""

from __future__ import annotations

import ast
import itertools
import os
import tokenize
from collections.abc import Iterator

_SCOPES = (ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_JUMPS = (ast.Break, ast.Continue, ast.Raise)

#: These functions of cv2 take an array or a UMat, and only read it.
READERS = ("imshow", "imwrite", "imencode")


def start_of(node: ast.AST) -> tuple[int, int]:
    """Its line, and its column in bytes of UTF-8."""
    return node.lineno, node.col_offset


def end_of(node: ast.AST) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def called_name(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def _names(node: ast.AST, name: str, context: type) -> list[ast.Name]:
    return [
        each
        for each in ast.walk(node)
        if isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, context)
    ]


def _assigns(statement: ast.AST, name: str) -> bool:
    """Whether it gives the name a new value, whatever happens."""
    return isinstance(statement, ast.Assign) and any(_names(target, name, ast.Store) for target in statement.targets)


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = [line.encode() for line in text.split("\n")]
        self.tree = ast.parse(text)
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        #: In the order in which those of one line return.
        self.calls = sorted((node for node in ast.walk(self.tree) if isinstance(node, ast.Call)), key=end_of)
        self.imports = [node for node in ast.walk(self.tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
        aliases = [alias for node in self.imports if isinstance(node, ast.Import) for alias in node.names]
        #: What the file calls cv2, unless it only imports names from it.
        self.module = next((each.asname or each.name for each in aliases if each.name in ("cv2", "umatscope.cv2")), "")

    @classmethod
    def of(cls, path: str, started: float) -> Source | None:
        """Nothing unless the file is still the one that the program has run."""
        try:
            with tokenize.open(path) as file:
                return cls(path, file.read()) if os.path.getmtime(path) <= started else None
        except (OSError, SyntaxError, ValueError):
            return None

    def calls_at(self, line: int, name: str) -> list[ast.Call]:
        """Python puts a call on its first line, or since 3.11 on the line of a method's name."""
        return [
            call for call in self.calls if called_name(call) == name and line in (call.lineno, call.func.end_lineno)
        ]

    def nodes_between(self, start: tuple[int, int], end: tuple[int, int]) -> list[ast.AST]:
        """Those that are done after the one place, and no later than the other."""
        nodes = (node for node in ast.walk(self.tree) if isinstance(node, (ast.expr, ast.stmt)))
        return [node for node in nodes if start < end_of(node) <= end]

    def may_write(self, node: ast.AST) -> bool:
        """Whether it could change the pixels of an array. A module's function that is given no variable cannot."""
        if not isinstance(node, ast.Call):
            is_stored = isinstance(node, (ast.Subscript, ast.Attribute)) and isinstance(node.ctx, ast.Store)
            return is_stored or isinstance(node, (ast.AugAssign, ast.Yield, ast.Await))
        modules = {
            each.asname or each.name for node in self.imports if isinstance(node, ast.Import) for each in node.names
        }
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return called_name(node) not in (*READERS, "print", "len", "int", "float") and not names <= modules

    def uses(self, assignment: ast.Assign, name: str) -> list[ast.Name] | None:
        """The places that read what it assigns to the name and nothing else. It is None if any other place may."""
        scope = next(node for node in self._around(assignment) if isinstance(node, _SCOPES))
        if any(isinstance(node, (ast.Global, ast.Nonlocal)) and name in node.names for node in ast.walk(scope)):
            return None
        block = self._block_of(assignment)
        following = itertools.islice(block, block.index(assignment) + 1, None)
        later = itertools.takewhile(
            lambda each: not any(isinstance(node, _JUMPS) for node in ast.walk(each)), following
        )
        replacement = next((statement for statement in later if _assigns(statement, name)), None)
        loops = {node for node in self._around(assignment) if isinstance(node, _LOOPS)}
        uses = []
        for load in _names(scope, name, ast.Load):
            inner = next(node for node in self._around(load) if isinstance(node, _SCOPES))
            if inner is not scope:
                parameters = [node.arg for node in ast.walk(inner) if isinstance(node, ast.arg)]
                if name not in parameters and not _names(inner, name, ast.Store):
                    return None
                continue
            origin = self._origin_of(load)
            if origin is assignment:
                uses.append(load)
            elif origin is None:
                is_in_reach = end_of(assignment) <= start_of(load) < end_of(replacement or load)
                comes_round = replacement is None and not loops.isdisjoint(self._around(load))
                if is_in_reach or comes_round:
                    return None
        return uses

    def _around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def _block_of(self, statement: ast.AST) -> list[ast.AST]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(value for value in fields if isinstance(value, list) and statement in value)

    def _origin_of(self, load: ast.Name) -> ast.AST | None:
        """The one assignment whose value it reads, if there is only one."""
        for node in self._around(load):
            if isinstance(node, _SCOPES) or (isinstance(node, _LOOPS) and _names(node, load.id, ast.Store)):
                return None
            if not isinstance(node, ast.stmt):
                continue
            if isinstance(node, (ast.Try, ast.With)) and _names(node, load.id, ast.Store):
                return None
            block = self._block_of(node)
            for earlier in reversed(block[: block.index(node)]):
                if _assigns(earlier, load.id):
                    return earlier
                if _names(earlier, load.id, ast.Store):
                    return None
        return None

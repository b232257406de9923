"""Works out the text of each file with the user's values in it. The window shows the changes, and writes them."""

from __future__ import annotations

import ast
import contextlib
import difflib
import itertools
import re
from typing import Any, NamedTuple

from umatscope_hook.kept import source_copy_of
from umatscope_trials.source import called_name, end_of, start_of

from .definitions import Definitions

#: The first argument of these holds the numbers of their result.
_MAKERS = ("array", "asarray", "uint8", "float32", "ones", "tuple")


class Change(NamedTuple):
    file: str
    line: int
    function: str
    argument: str
    #: Among the call's arguments, or -1.
    position: int
    value: str
    own: list[float]
    is_choice: bool


class NotWritten(Exception):
    """Its text is a sentence for the user."""


class Edit(NamedTuple):
    """Its ends are lines with their columns."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def _lines_of(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _edited(text: str, edits: set[Edit]) -> str:
    starts = [0, 0, *itertools.accumulate(len(line.encode()) for line in _lines_of(text))]
    encoded = bytearray(text.encode())
    for edit in sorted(edits, reverse=True):
        encoded[slice(*(starts[line] + column for line, column in (edit.start, edit.end)))] = edit.text.encode()
    return encoded.decode()


def _number_in(node: ast.expr) -> int | float | None:
    literal = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)) else node
    is_number = isinstance(literal, ast.Constant) and isinstance(literal.value, (int, float))
    return ast.literal_eval(node) if is_number else None


def _code_of(change: Change, module: str) -> str:
    if change.is_choice:
        return " + ".join(f"{module or 'cv2'}.{name}" if "_" in name else name for name in change.value.split("+"))
    return f"({change.value.replace(',', ', ')})" if "," in change.value else change.value


class FilePlan:
    def __init__(self, source: Definitions) -> None:
        self.source = source
        self.edits: set[Edit] = set()
        self.remarks: list[str] = []

    def _resolved(self, node: ast.expr, names: list[ast.expr]) -> ast.expr:
        *passed, node = self.source.chain_from(node)
        names += passed
        return node

    def _literals_in(self, node: ast.expr, names: list[ast.expr], depth: int = 0) -> list[ast.expr]:
        node = self._resolved(node, names)
        if depth < 3 and isinstance(node, ast.Call) and called_name(node) in _MAKERS and node.args:
            return self._literals_in(node.args[0], names, depth + 1)
        return (
            [self._resolved(each, names) for each in node.elts] if isinstance(node, (ast.Tuple, ast.List)) else [node]
        )

    def _number_edits(self, node: ast.expr, change: Change, names: list[ast.expr]) -> set[Edit]:
        literals = self._literals_in(node, names)
        if list(map(_number_in, literals)) != change.own:
            raise NotWritten(f"The program computes {change.argument}, or sets it in more than one place.")
        edits = set()
        for literal, own, text in zip(literals, change.own, change.value.split(",")):
            if float(text) == own:
                text = ast.get_source_segment(self.source.text, literal) or text
            elif isinstance(_number_in(literal), float):
                text = repr(float(text))
            edits.add(Edit(start_of(literal), end_of(literal), text))
        return edits

    def _choice_edit(self, node: ast.expr, change: Change, names: list[ast.expr]) -> Edit:
        node = self._resolved(node, names)
        if not self.source.is_constant(node) or _number_in(node) not in (None, *change.own):
            raise NotWritten(f"The program computes {change.argument}, or sets it in more than one place.")
        if "_" in change.value and not self.source.module:
            raise NotWritten("The file does not import cv2 as a whole.")
        return Edit(start_of(node), end_of(node), _code_of(change, self.source.module))

    def _edit_in_call(self, call: ast.Call, change: Change) -> Edit:
        """It replaces the whole argument, or adds one that the program leaves out."""
        code = _code_of(change, self.source.module)
        if node := self.source.argument_of(call, change.position, change.argument):
            return Edit(start_of(node), end_of(node), code)
        if not self.source.is_plain(call):
            raise NotWritten("The call takes its arguments from a list or a dictionary.")
        given = [end_of(each) for each in (*call.args, *(keyword.value for keyword in call.keywords))]
        closing = end_of(call)[0], end_of(call)[1] - 1
        end = max(given, default=closing)
        # The last argument can stand in parentheses of its own.
        for number in range(end[0], closing[0] + 1):
            first = end[1] if number == end[0] else 0
            rest = self.source.lines[number - 1][slice(first, closing[1] if number == closing[0] else None)]
            if (column := rest.partition(b"#")[0].rfind(b")")) >= 0:
                end = number, first + column + 1
        return Edit(end, end, f"{', ' if given else ''}{change.argument}={code}")

    def add(self, change: Change) -> None:
        call = self.source.call_at(change.line, change.function)
        if call is None:
            raise NotWritten(f"That line calls {change.function} more than once, or by another name.")
        node = self.source.argument_of(call, change.position, change.argument)
        names: list[ast.expr] = []
        if node is None:
            edits = {self._edit_in_call(call, change)}
        else:
            edits = (
                {self._choice_edit(node, change, names)}
                if change.is_choice
                else self._number_edits(node, change, names)
            )
        replacing = [edit.start for edit in edits | self.edits if edit.start != edit.end]
        if len(replacing) != len(set(replacing)):
            raise NotWritten("One name would need two values.")
        try:
            ast.parse(_edited(self.source.text, edits | self.edits))
        except SyntaxError:
            raise NotWritten("The call has no place for that argument.") from None
        self.edits |= edits
        for name in names:
            reads = [each for each in self.source.mentions(name) if isinstance(getattr(each, "ctx", 0), ast.Load)]
            if lines := ", ".join(map(str, sorted({each.lineno for each in reads if each not in names}))):
                text = ast.get_source_segment(self.source.text, name)
                where = f"{'lines' if ',' in lines else 'line'} {lines}"
                self.remarks.append(f"{text} is also used on {where}, where the new value was not tried.")

    def line_to_copy(self, change: Change) -> str:
        call = self.source.call_at(change.line, change.function)
        if call is None:
            raise NotWritten
        edit = self._edit_in_call(call, change)
        lines = _lines_of(_edited(self.source.text, {edit}))
        return "".join(lines[slice(call.lineno - 1, end_of(call)[0] - (edit.end[0] - edit.start[0]))]).strip()

    def result(self, folder: str, is_written: bool) -> dict[str, Any]:
        source = self.source
        text, copy = _edited(source.text, self.edits), source_copy_of(source.path, folder)
        with open(copy + ".new", "wb") as file:
            file.write(text.encode(source.encoding))
        old, new = _lines_of(source.text), _lines_of(text)
        if is_written:
            with contextlib.suppress(OSError, ValueError), open(source.path, "rb") as present:
                old = _lines_of(present.read().decode(source.encoding))
        lines = []
        for kind, *ends in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if kind != "equal":
                lines += [f"- {index + 1}  {old[index].strip()}" for index in range(*ends[:2])]
                lines += [f"+ {index + 1}  {new[index].strip()}" for index in range(*ends[2:])]
        remarks = [*dict.fromkeys(self.remarks)]
        return {"file": source.path, "original": copy, "edited": copy + ".new", "lines": lines, "remarks": remarks}


def _plan_for(file: str, folder: str) -> FilePlan | None:
    try:
        source = Definitions(file, folder)
        return FilePlan(source) if source.text.encode(source.encoding) == source.stored else None
    except (OSError, SyntaxError, ValueError):
        return None


def plan(request: dict[str, Any], folder: str) -> dict[str, Any]:
    """`files` also names those that have been `written` before, and may have no change now."""
    plans = {file: _plan_for(file, folder) for file in request["files"]}
    left = []
    for index, change in enumerate(Change(**each) for each in request["changes"]):
        file_plan = plans[change.file]
        try:
            if file_plan is None:
                raise NotWritten("The file cannot be read as the program has run it.")
            file_plan.add(change)
        except NotWritten as cause:
            code = f"{change.argument}={_code_of(change, 'cv2')}"
            try:
                code = file_plan.line_to_copy(change) if file_plan else code
            except NotWritten:
                pass
            left.append({"change": index, "why": str(cause), "code": code})
    files = [each.result(folder, file in request["written"]) for file, each in plans.items() if each]
    return {"files": files, "left": left}

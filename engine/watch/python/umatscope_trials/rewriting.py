"""Writes a plan as new lines of the program's source."""

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from umatscope_hook.kept import UPLOAD

from .flow import Result, Site
from .forms import border_key
from .plan import Plan
from .source import Source, end_of, start_of


class _Splice(NamedTuple):
    """Puts a text in the place of a part of one line."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def _insert(place: tuple[int, int], text: str) -> _Splice:
    return _Splice(place, place, text)


def import_to_change(source: Source) -> list[_Splice]:
    """It is empty unless the file imports cv2 on a line of its own."""
    splices = []
    for node in sorted(source.imports, key=start_of):
        if node.lineno != node.end_lineno:
            continue
        names = [alias.name + (f" as {alias.asname}" if alias.asname else "") for alias in node.names]
        if isinstance(node, ast.ImportFrom) and node.module == "cv2" and node.level == 0 and names != ["cv2"]:
            splices.append(_Splice(start_of(node), end_of(node), "from umatscope.cv2 import " + ", ".join(names)))
        elif isinstance(node, ast.Import) and any(alias.name == "cv2" for alias in node.names):
            for index, alias in enumerate(node.names):
                names[index] = f"umatscope.cv2 as {alias.asname or 'cv2'}" if alias.name == "cv2" else names[index]
            splices.append(_Splice(start_of(node), end_of(node), "import " + ", ".join(names)))
        elif splices and source.module and _may_bind_cv2(node):
            splices.append(_insert(end_of(node), f"; import umatscope.cv2 as {source.module}"))
    return splices


def _may_bind_cv2(node: ast.Import | ast.ImportFrom) -> bool:
    """Both "import cv2.aruco" and "from helpers import *" can give the name back to OpenCV's own module."""
    return any(each.name == "*" or (each.name.startswith("cv2.") and not each.asname) for each in node.names)


def _converted(node: ast.expr, module: str, to_umat: bool) -> list[_Splice]:
    if to_umat:
        return [_insert(start_of(node), f"{module}.UMat("), _insert(end_of(node), ")")]
    if isinstance(node, (ast.Name, ast.Call, ast.Attribute, ast.Subscript)):
        return [_insert(end_of(node), ".get()")]
    return [_insert(start_of(node), "("), _insert(end_of(node), ").get()")]


def _result_converted(result: Result, source: Source) -> list[_Splice]:
    node, to_umat = result.node, result.site.form.on_umat
    assert node and result.site.node
    if not isinstance(node, ast.Name):
        return _converted(node, source.module, to_umat)
    value = f"{source.module}.UMat({node.id})" if to_umat else f"{node.id}.get()"
    return [_insert(end_of(source.parents[result.site.node]), f"; {node.id} = {value}")]


def _transfer_deleted(site: Site) -> list[_Splice]:
    call, argument = site.node, site.argument_nodes()[0]
    assert call
    if site.kept.function != UPLOAD:
        name = end_of(call.func)
        return [_Splice((name[0], name[1] - len(".get")), end_of(call), "")]
    if call.lineno != call.end_lineno:
        return [_Splice(start_of(call), end_of(call.func), "")]
    return [_Splice(start_of(call), start_of(argument), ""), _Splice(end_of(argument), end_of(call), "")]


def _isolated(site: Site, module: str) -> _Splice:
    nodes = site.argument_nodes()
    if border_key(site.kept.arguments) in nodes:
        return _insert(end_of(nodes[border_key(site.kept.arguments)]), f" | {module}.BORDER_ISOLATED")
    assert site.node and site.source
    line, column = end_of(site.node)
    before = b"".join([*site.source.lines[: line - 1], site.source.lines[line - 1][: column - 1]])
    comma = "" if before.rstrip().endswith(b",") else ", "
    return _insert((line, column - 1), f"{comma}borderType={module}.BORDER_DEFAULT | {module}.BORDER_ISOLATED")


def _splices_of(plan: Plan, site: Site, source: Source) -> list[_Splice]:
    converted, splices = plan.converted(site), []
    if site.is_transfer and converted and site not in plan.moved:
        return []
    if site.is_transfer:
        splices += _transfer_deleted(site)
    for key in converted:
        splices += _converted(site.argument_nodes()[key], source.module, plan.form_of(site).on_umat)
    if site in plan.isolated:
        splices.append(_isolated(site, source.module))
    for result in filter(plan.converts, site.results):
        splices += _result_converted(result, source)
    return splices


def _spliced(source: Source, splices: list[_Splice]) -> list[bytes]:
    lines = list(source.lines)
    for (line, start), (_, end), text in reversed(sorted(splices, key=lambda splice: splice[:2])):
        lines[line - 1] = lines[line - 1][:start] + text.encode() + lines[line - 1][end:]
    return lines


def new_lines(plan: Plan, sites: list[Site], importing: set[Source]) -> list[dict[str, Any]] | None:
    """For the record, and in the order of the files. It is None if the edit would be no Python."""
    splices = {source: import_to_change(source) for source in importing}
    files = {site.source: site.line.place["file"] for site in sites}
    for site in sites:
        if site.source and site.node:
            splices.setdefault(site.source, []).extend(_splices_of(plan, site, site.source))
    edits = []
    for source in sorted(splices, key=lambda each: each.path):
        lines = _spliced(source, splices[source])
        try:
            ast.parse(b"\n".join(lines).decode())
        except SyntaxError:
            return None
        for number, (old, new) in enumerate(zip(source.lines, lines), 1):
            if new != old:
                edits.append({"file": files[source], "line": number, "text": new.decode()})
    return edits

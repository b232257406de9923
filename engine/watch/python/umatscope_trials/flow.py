"""Joins the calls of a frame by the results that one passes to the next.

A result is followed only where the source shows every use of it. Any other result escapes: the program may do with it
what only an array or only a UMat can, so it has to keep its kind.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from umatscope_hook.kept import DOWNLOAD, UPLOAD, KeptCall, KeptUMat

from .order import Call, Line, Order
from .source import READERS, Source, called_name, end_of, start_of
from .values import ARRAYS, Key, holds, is_image


class Form(NamedTuple):
    on_umat: bool
    is_ours: bool = False
    is_isolated: bool = False


@dataclass(eq=False)
class Result:
    """An array that a call returns, alone or at `index` of a tuple."""

    site: Site
    index: int | None
    #: Its expression, or the name to which a tuple is unpacked.
    node: ast.expr | None = None
    escapes: bool = False
    consumers: list[tuple[Site, Key]] = field(default_factory=list)
    #: How often a frame shows or saves it.
    reads: int = 0
    last_use: tuple[int, int] = (0, 0)
    bytes: int = 0
    #: Whether it is a list of contours, which no short edit converts.
    is_list: bool = False


@dataclass(eq=False)
class Site:
    """One call in the source, with what is known of it from its first call in a frame."""

    line: Line
    kept: KeptCall
    source: Source | None
    #: It is None where the call cannot be edited.
    node: ast.Call | None
    #: How often a frame makes it.
    frame_calls: float
    ms: float
    inputs: dict[Key, Result] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    #: The arguments that it writes to.
    written: set[Key] = field(default_factory=set)
    is_movable: bool = False
    #: The time of each form that was tried, and those whose result is not the program's.
    costs: dict[Form, float] = field(default_factory=dict)
    inexact: set[Form] = field(default_factory=set)
    #: All its calls in the frame that is probed, since each may have other arguments.
    calls: list[KeptCall] = field(default_factory=list)
    #: The calls on single contours of its result, which leave the device with it.
    followers: list[Site] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.kept.function.rpartition(".")[2]

    @property
    def frame_ms(self) -> float:
        """What it adds to the program's own frames."""
        return self.line.frame_ms * self.frame_calls / max(1e-9, self.line.frame_calls)

    @property
    def is_transfer(self) -> bool:
        return self.kept.function in (UPLOAD, DOWNLOAD)

    @property
    def has_region(self) -> bool:
        """A region's filter reads its neighbours, which were not kept."""
        return any(isinstance(value, KeptUMat) and value.is_region for value in self.kept.arguments.values())

    @property
    def form(self) -> Form:
        """As the program has it. That of a transfer is the kind of its result."""
        has_umat = any(holds(value, KeptUMat) for value in self.kept.arguments.values())
        return Form(self.kept.function == UPLOAD if self.is_transfer else has_umat, self.kept.is_ours)

    def saving_on_mat_ms(self) -> float:
        return self.frame_calls * (self.costs[self.form] - self.costs[Form(False)])

    def shows_its_arguments(self) -> bool:
        """Whether the source has an expression for each argument that an edit may change."""
        nodes = self.argument_nodes()
        needed = (key for key, value in self.kept.arguments.items() if holds(value, ARRAYS) or key == "borderType")
        return not any(isinstance(node, ast.Starred) for node in nodes.values()) and all(key in nodes for key in needed)

    def argument_nodes(self) -> dict[Key, ast.expr]:
        if self.node is None:
            return {}
        if self.kept.function == DOWNLOAD:
            return {0: self.node.func.value} if isinstance(self.node.func, ast.Attribute) else {}
        return {**dict(enumerate(self.node.args)), **{word.arg or "": word.value for word in self.node.keywords}}


class Step(NamedTuple):
    """One call of a frame."""

    site: Site
    kept: KeptCall


class Flow:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._sources: dict[str, Source | None] = {}
        self._sites: dict[tuple[Line, int], Site] = {}
        self.frames = [self._steps_of(calls) for calls in order.frames()]
        self.sites = list(dict.fromkeys(step.site for step in self.frames[0])) if self.frames else []
        for site, kept in self.frames[0] if self.frames else ():
            site.calls.append(kept)
        self._users = {node: (site, key) for site in self.sites for key, node in site.argument_nodes().items()}

    def _steps_of(self, calls: list[Call]) -> list[Step]:
        steps: list[Step] = []
        for call in calls:
            kept = call.load()
            if kept is None or (kept.function == UPLOAD and list(kept.arguments) != [0]):
                continue
            if kept.file not in self._sources:
                self._sources[kept.file] = Source.of(kept.file, self._order.started)
            source = self._sources[kept.file] if kept.is_direct else None
            nodes = source.calls_at(call.line.place["line"], kept.function.rpartition(".")[2]) if source else []
            turn = sum(step.site.line is call.line for step in steps) % max(1, len(nodes))
            if (call.line, turn) not in self._sites:
                is_whole = sum(other.line is call.line for other in calls) % max(1, len(nodes)) == 0
                share = call.line.frame_calls / max(1, len(nodes))
                site = Site(call.line, kept, source, nodes[turn] if nodes and is_whole else None, share, call.ms)
                if call.line.mixes_kinds or not (source and source.module and site.shows_its_arguments()):
                    site.node = None
                self._sites[call.line, turn] = site
            steps.append(Step(self._sites[call.line, turn], kept))
        return steps

    def follow(self, site: Site) -> None:
        """Finds the uses of a site's results, and clears `is_movable` if one of them could not be converted."""
        for result in site.results:
            uses = self._uses_of(result) if site.node and site.source else None
            consumers = [self._users[use] for use in uses or () if use in self._users]
            reads = [self._reads(site, use) for use in uses or () if use not in self._users]
            result.escapes = uses is None or None in reads
            if result.is_list:
                result.escapes = bool(uses or result.escapes) and (not site.form.on_umat or self._calls_get(site))
            elif not result.escapes:
                result.consumers, result.reads = consumers, sum(filter(None, reads))
                result.last_use = max(map(end_of, uses or ()), default=(0, 0))
                for consumer, key in consumers:
                    consumer.inputs[key] = result
            if result.escapes and (result.node is None or result.is_list):
                site.is_movable = False

    def may_share_pixels(self, transfer: Site) -> bool:
        """Whether the transfer's result can be its argument itself, as it is once the transfer is deleted."""
        given, result, source = transfer.inputs.get(0), transfer.results[0], transfer.source
        if given is not None and len(given.consumers) == 1 and given.reads == 0:
            return True
        if result.escapes or any(key in site.written for site, key in result.consumers) or not source:
            return False
        # The argument may be a view of any array, so nothing at all may be written while the result is in use.
        between = source.nodes_between(end_of(transfer.argument_nodes()[0]), result.last_use)
        reading = {site.node for site in self.sites if not site.written}
        return not any(source.may_write(node) and node not in reading for node in between)

    def _uses_of(self, result: Result) -> list[ast.expr] | None:
        source = result.site.source
        assert source and result.site.node
        node: ast.expr = result.site.node
        parent = source.parents[node]
        if isinstance(parent, ast.Expr):
            return []
        target = parent.targets[0] if isinstance(parent, ast.Assign) and len(parent.targets) == 1 else None
        if result.index is None:
            result.node = node
        elif isinstance(parent, ast.Subscript) and isinstance(getattr(parent.slice, "value", None), int):
            if getattr(parent.slice, "value") != result.index:
                return []
            result.node = node = parent
            parent = source.parents[node]
            target = parent.targets[0] if isinstance(parent, ast.Assign) and len(parent.targets) == 1 else None
        elif isinstance(target, (ast.Tuple, ast.List)) and all(isinstance(each, ast.Name) for each in target.elts):
            result.node = target = target.elts[result.index]
        else:
            return None
        if isinstance(parent, ast.Assign):
            uses = source.uses(parent, target.id) if isinstance(target, ast.Name) else None
            return None if uses is None else list(uses)
        return [node]

    def _reads(self, site: Site, use: ast.expr) -> int | None:
        """How often a frame shows or saves the value at that place. It is None if the place does anything else."""
        assert site.source
        call = site.source.parents[use]
        if not isinstance(call, ast.Call) or use not in call.args:
            return None
        name = called_name(call)
        lines = [line for line in self._order.lines if line.place["function"].endswith("." + name)]
        lines = [line for line in lines if line.place["file"] == site.line.place["file"]]
        lines = [line for line in lines if start_of(call)[0] <= line.place["line"] <= end_of(call)[0]]
        is_of_cv2 = getattr(getattr(call.func, "value", None), "id", None) == site.source.module
        if (name in READERS and is_of_cv2) or (name == "write" and lines):
            return round(min(1.0, sum(line.frame_calls for line in lines)))
        return None

    def _calls_get(self, site: Site) -> bool:
        """Whether the file may download the UMats of a list, which fails once they are arrays."""
        assert site.source
        known = {each.node for each in self.sites if each.is_transfer and is_image(each.kept.arguments[0])}
        return any(called_name(call) == "get" and not call.args and call not in known for call in site.source.calls)

"""Runs some calls of a kept frame as a plan would have the program run them."""

from __future__ import annotations

from typing import Any, NamedTuple

import cv2  # type: ignore[import]

from .budget import now_ms
from .flow import Form, Result, Step
from .forms import make_call
from .plan import Plan
from .values import Arguments, Key, fresh, on_host, uploaded


class _Output(NamedTuple):
    position: int | None
    variable: int
    is_converted: bool
    reads: int


class _Instruction(NamedTuple):
    """It holds only plain values, so that another process can run it too."""

    #: It is empty for a transfer, which only converts.
    name: str
    form: Form
    arguments: Arguments
    kinds: dict[Key, bool]
    #: The variables that take the place of kept arguments.
    inputs: dict[Key, int]
    converted: list[Key]
    outputs: list[_Output]


def _in_other_kind(value: Any) -> Any:
    return value.get() if isinstance(value, cv2.UMat) else uploaded(value)


class Replay:
    def __init__(self, plan: Plan, steps: list[Step]) -> None:
        variables: dict[Result, int] = {}
        self._instructions = []
        for site, kept in steps:
            inputs = {key: variables[result] for key, result in site.inputs.items() if result in variables}
            outputs = [
                _Output(result.index, variables.setdefault(result, len(variables)), plan.converts(result), result.reads)
                for result in site.results
            ]
            name, kinds = "" if site.is_transfer else site.name, plan.kinds_of(site)
            self._instructions.append(
                _Instruction(name, plan.form_of(site), kept.arguments, kinds, inputs, plan.converted(site), outputs)
            )
        self._uses_umat = any(each.form.on_umat or any(each.kinds.values()) for each in self._instructions)
        # As in a program's loop, each result lives until the next frame replaces it.
        self._variables: dict[int, Any] = {}

    def run(self, results: list[Any] | None = None) -> float:
        """Gives its time. That is too long if `results` is given, which gets each call's result on the host."""
        given = [
            fresh({key: None if key in each.inputs else value for key, value in each.arguments.items()}, each.kinds)
            for each in self._instructions
        ]
        self._finish()
        start = now_ms()
        for instruction, arguments in zip(self._instructions, given):
            result = self._make(instruction, dict(arguments))
            if results is not None:
                results.append(on_host(fresh({0: on_host(result)}, {})[0]))
        self._finish()
        return now_ms() - start

    def _finish(self) -> None:
        if self._uses_umat:
            cv2.ocl.finish()

    def _make(self, instruction: _Instruction, arguments: Arguments) -> Any:
        arguments.update({key: self._variables[variable] for key, variable in instruction.inputs.items()})
        arguments.update({key: _in_other_kind(arguments[key]) for key in instruction.converted})
        _, is_ours, is_isolated = instruction.form
        result = make_call(instruction.name, arguments, is_ours, is_isolated) if instruction.name else arguments[0]
        for position, variable, is_converted, reads in instruction.outputs:
            value = result if position is None else result[position]
            self._variables[variable] = _in_other_kind(value) if is_converted else value
            if reads and isinstance(self._variables[variable], cv2.UMat):
                for _read in range(reads):
                    self._variables[variable].get()
        return result

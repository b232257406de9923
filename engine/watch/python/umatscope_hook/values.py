"""Names the numbers among a call's arguments as OpenCV's documentation does."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

#: It writes any number so that it is read back unchanged, and a whole one without a point.
_NUMBER = "%.17g"


class Signature(NamedTuple):
    names: list[str]
    #: How many of them have no default.
    required: int


def signatures_of(function: Any) -> list[Signature]:
    """Those of its overloads, from lines such as "blur(src, ksize[, dst]) -> dst"."""
    found = re.findall(r"^\w+\(([\w\[\], ]*)\) ->", function.__doc__ or "", re.MULTILINE)
    return [Signature(re.findall(r"\w+", each), len(re.findall(r"\w+", each.partition("[")[0]))) for each in found]


def parameters_of(signatures: list[Signature], layout: list[Any], keywords: list[str]) -> list[str] | None:
    """Those of the overload that a call fits best. `layout` is as Arrays.split gives it."""
    positions = len(layout) - len(keywords)

    def misfits(signature: Signature) -> int:
        given = list(zip(signature.names, layout[:positions]))
        arrays: int = sum(name.startswith("threshold") and entry != 0 for name, entry in given)
        points: int = sum(name == "pt1" and entry == 4 for name, entry in given)
        return arrays + points + len(set(signature.names[: signature.required][positions:]) - set(keywords))

    fitting = [each for each in signatures if positions <= len(each.names) and set(keywords) <= set(each.names)]
    return min(fitting, key=misfits).names if fitting else None


def values_template(signatures: list[Signature], layout: list[Any], keywords: list[str]) -> bytes:
    """Formatted with a call's numbers, it is a JSON object of them."""
    positions = len(layout) - len(keywords)
    names = parameters_of(signatures, layout, keywords)
    members = []
    for name, count in zip([*(names or [""] * positions)[:positions], *keywords], layout):
        if type(count) is int:
            members.append(f'"{name}":' + (f"[{','.join([_NUMBER] * count)}]" if count else _NUMBER))
    if names is None:
        return b"{}" + b"%.0a" * ",".join(members).count(_NUMBER)
    return ("{" + ",".join(members) + "}").encode()

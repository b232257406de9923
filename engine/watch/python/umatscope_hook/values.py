"""Names the numbers among a call's arguments as OpenCV's documentation does."""

from __future__ import annotations

import re
from typing import Any

#: It writes any number so that it is read back unchanged, and a whole one without a point.
_NUMBER = "%.17g"


def signatures_of(function: Any) -> list[list[str]]:
    """The parameters of each overload, from lines such as "blur(src, ksize[, dst]) -> dst"."""
    found = re.findall(r"^\w+\(([\w\[\], ]*)\) ->", function.__doc__ or "", re.MULTILINE)
    return [re.findall(r"\w+", parameters) for parameters in found]


def values_template(signatures: list[list[str]], layout: list[Any], keywords: list[str]) -> bytes:
    """Formatted with a call's numbers, it is a JSON object of them. `layout` is as Arrays.split gives it."""
    positions = len(layout) - len(keywords)
    fitting = (names for names in signatures if positions <= len(names) and set(keywords) <= set(names))
    names = next(fitting, None)
    members = []
    for name, count in zip([*(names or [""] * positions)[:positions], *keywords], layout):
        if type(count) is int:
            members.append(f'"{name}":' + (f"[{','.join([_NUMBER] * count)}]" if count else _NUMBER))
    if names is None:
        return b"{}" + b"%.0a" * ",".join(members).count(_NUMBER)
    return ("{" + ",".join(members) + "}").encode()

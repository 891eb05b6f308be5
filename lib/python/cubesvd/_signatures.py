"""Gives a function the keywords of its command, so that `help` and notebooks list them."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from . import _native
from ._keywords import Option
from .options import OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])


class _Annotation(str):
    """A signature shows this text without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _parameter(option: Option) -> inspect.Parameter:
    annotation = option.annotation if option.is_required else f"{option.annotation} | None"
    return inspect.Parameter(
        option.keyword,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if option.is_required else None,
        annotation=_Annotation(annotation),
    )


def _description(option: Option) -> str:
    text = option.help.rstrip("\n")
    if option.usual:
        text += f"\nDefault: {option.usual}"
    lines = [
        textwrap.fill(line, 96, initial_indent="    ", subsequent_indent="    ")
        for line in _native.with_python_keywords(text.encode()).splitlines()
    ]
    return "\n".join([f"{option.keyword} : {option.annotation}", *lines])


def with_keywords_of(command: str) -> Callable[[Function], Function]:
    """Replaces `**options` in the signature by the command's keywords, and documents each."""

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        declared = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        options = OPTIONS[command]
        added = [_parameter(one) for one in options if one.keyword not in signature.parameters]
        function.__signature__ = signature.replace(parameters=declared + added)  # type: ignore[attr-defined]
        summary = inspect.getdoc(function) or ""
        function.__doc__ = "\n".join(
            [summary, "", "Parameters", "----------", *map(_description, options)]
        )
        return function

    return document

"""The types of keywords, and the form in which `options.py` lists the library's option table."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

Path = str | os.PathLike[str]
Names = str | Sequence[str]
Rank = int | Sequence[int] | Literal["auto"]


class Option(NamedTuple):
    keyword: str
    #: The name by which the library knows it.
    id: str
    #: A "table" may be a frame, and "words" may be a list in place of a file.
    kind: Literal["flag", "value", "table", "words"]
    annotation: str
    help: str
    #: The default, in words.
    usual: str
    choices: list[str]
    is_required: bool
    names_columns: bool
    #: Whether False stands for the library's option "no-" + id.
    has_negation: bool

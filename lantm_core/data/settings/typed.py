"""Settings as people type them into a box, and back."""

import re
from typing import Any, get_origin

from pydantic.fields import FieldInfo

_BETWEEN_ENTRIES = re.compile(r"[,;\t\r\n、\uff0c\uff1b]")


def entries(text: str) -> tuple[str, ...]:
    """A list with commas, semicolons or line breaks between its entries."""
    return tuple(filter(None, map(str.strip, _BETWEEN_ENTRIES.split(text))))


def from_typed(field: FieldInfo, value: Any) -> Any:
    """What a control's value means for `field`. An empty box leaves it unset."""
    if isinstance(value, list):
        return tuple(value)
    if not isinstance(value, str):
        return value
    return entries(value) if get_origin(field.annotation) is tuple else value.strip() or None


def as_typed(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, tuple | list) else value

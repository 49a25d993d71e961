"""Widgets made from settings fields, so that the app and the flags can't drift apart."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from lantm_core.core.settings import ModelSettings, Settings
from lantm_core.core.settings.typed import as_typed, from_typed
from lantm_core.core.settings.vectors import is_own
from lantm_core.ui.server import is_shared
from lantm_core.ui.state import Owner, kept
from lantm_core.ui.widgets import literal, notice


def settings_fields(
    owner: Owner, defaults: Settings, names: Iterable[str], group: str
) -> dict[str, Any]:
    """A control for each of `names`, which `owner` keeps as "GROUP-NAME"."""
    values = {}
    for name in names:
        field, options = type(defaults).model_fields[name], kept(owner, f"{group}-{name}")
        values[name] = from_typed(field, _widget(field, getattr(defaults, name), options))
    return values


def _widget(field: FieldInfo, value: Any, options: dict[str, Any]) -> Any:
    label, kind = field.title or "", field.annotation
    common: dict[str, Any] = options | {"help": field.description}
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if kind is bool:
        return st.toggle(label, value, **common)
    if get_origin(kind) is Literal:
        return st.selectbox(label, get_args(kind), get_args(kind).index(value), **common)
    if get_origin(kind) is tuple:
        return st.text_input(label, as_typed(value), placeholder="Separate with commas", **common)
    if kind is int or kind is float:
        low, high = (_bound(field, side, kind) for side in ("ge", "le"))
        step, format = (1, "%d") if kind is int else (0.05, "%g")
        value = None if value is None else kind(value)
        return st.number_input(
            label, low, high, value, step, format, placeholder="Automatic", **common
        )
    return st.text_input(label, value or "", placeholder="Automatic", **common)


def _bound(field: FieldInfo, side: str, kind: Any) -> Any:
    return next((kind(getattr(rule, side)) for rule in field.metadata if hasattr(rule, side)), None)


def may_open_vectors(settings: ModelSettings) -> bool:
    """Whether a project's settings may be trained with. The project may be somebody else's."""
    sources = dict.fromkeys((settings.vector_source, settings.meaning))
    own = " and ".join(source for source in sources if source and is_own(source))
    if not own:
        return True
    if is_shared():
        notice("This project uses its own vectors, which a shared server does not open.")
        return False
    literal(f"This project was trained with vectors from {own}.", "caption")
    return st.checkbox("Open those vectors", key=f"own-vectors-{own}", persist_state="session")

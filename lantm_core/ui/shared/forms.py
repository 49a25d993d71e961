"""Widgets made from settings fields, so that the app and the flags can't drift apart."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from lantm_core.data.settings import Settings


def settings_fields(defaults: Settings, names: Iterable[str], key: str) -> dict[str, Any]:
    fields = type(defaults).model_fields
    return {name: _widget(fields[name], getattr(defaults, name), f"{key}-{name}") for name in names}


def _widget(field: FieldInfo, value: Any, key: str) -> Any:
    label, kind = field.title or "", field.annotation
    common: dict[str, Any] = {"key": key, "help": field.description, "persist_state": "session"}
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if kind is bool:
        return st.toggle(label, value, **common)
    if get_origin(kind) is Literal:
        return st.selectbox(label, get_args(kind), get_args(kind).index(value), **common)
    if get_origin(kind) is tuple:
        typed = st.text_input(label, ", ".join(value), placeholder="Separate with commas", **common)
        return tuple(item.strip() for item in typed.split(",") if item.strip())
    if kind is int or kind is float:
        low, high = (_bound(field, side, kind) for side in ("ge", "le"))
        step, format = (1, "%d") if kind is int else (0.05, "%g")
        value = None if value is None else kind(value)
        return st.number_input(
            label, low, high, value, step, format, placeholder="Automatic", **common
        )
    return st.text_input(label, value or "", placeholder="Automatic", **common).strip() or None


def _bound(field: FieldInfo, side: str, kind: Any) -> Any:
    return next((kind(getattr(rule, side)) for rule in field.metadata if hasattr(rule, side)), None)

"""What the user typed or chose for one collection or project, so that no refresh loses it."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from lantm_core.project.store import Store


class _Saved(BaseModel):
    values: dict[str, Any] = {}


@dataclass(frozen=True)
class Memory:
    """Named JSON values, in which sequences come back as tuples.

    A change touches only the values that it names, so that an older tab can't undo a newer one.
    """

    id: str
    store: Store

    @property
    def values(self) -> dict[str, Any]:
        if not self.store.has("memory"):
            return {}
        saved = self.store.read_json("memory", _Saved)
        return {name: _frozen(value) for name, value in saved.values.items()}

    def update(self, values: dict[str, Any]) -> None:
        with self.store.lock():
            self.store.write_json("memory", _Saved(values=self.values | values))

    def forget(self, *names: str) -> None:
        with self.store.lock():
            kept = {name: value for name, value in self.values.items() if name not in names}
            self.store.write_json("memory", _Saved(values=kept))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value

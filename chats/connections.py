from memory.policy import Model
from memory.text.packing import SMALLEST_WINDOW


def identify(name: str, context_window: int | None = None, location: str | None = None) -> Model:
    return Model(name, SMALLEST_WINDOW if context_window is None else context_window, location == "local")

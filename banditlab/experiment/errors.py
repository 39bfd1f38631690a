"""Turns validation failures into messages that name the place and the cause."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from banditlab.core.spec import AnySpec, FieldError, suggestion

MOST_LISTED = 5
OUT_OF_MEMORY = "There is not enough free memory. Try fewer runs, arms or agents."

CAUSES = {
    "missing": "is missing.",
    "finite_number": "must be a finite number, not {got}.",
    "float_type": "must be a number, not {got}.",
    "int_type": "must be a whole number, not {got}.",
    "bool_type": "must be true or false, not {got}.",
    "string_type": "must be text in quotes, not {got}.",
    "string_unicode": "holds a broken character.",
    "string_too_long": "must be at most {max_length} characters long.",
    "tuple_type": "must be a list in [ ], not {got}.",
    "model_type": "must be an object in {{ }}, not {got}.",
    "model_attributes_type": "must be an object in {{ }}, not {got}.",
    "literal_error": "must be {expected}, not {got}.",
    "greater_than": "must be more than {gt}, not {got}.",
    "greater_than_equal": "must be at least {ge}, not {got}.",
    "less_than": "must be less than {lt}, not {got}.",
    "less_than_equal": "must be at most {le}, not {got}.",
    "too_short": "must not be empty.",
    "too_long": "may hold at most {max_length} entries.",
    "union_tag_not_found": "is missing.",
}


class InputError(ValueError):
    """Bad input, in words that can be shown to the user as they are."""


class AgentStopped(InputError):
    """One agent's own code failed, or may not run. The others can go on."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line  # of its source


class NotAllowed(AgentStopped):
    """For want of consent, so it holds only until that is given."""

    def __init__(self, message: str = "Its code has not been allowed to run.") -> None:
        super().__init__(message)


def parse(model: type[AnySpec], data: object, inside: str = "") -> AnySpec:
    """Validate, with a line for each mistake: "bandit.arms[0].p: must be at most 1, not 1.2"."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        found = mistakes(error)
        places = [(inside + _place(m, data)).lstrip(".") or "the document" for m in found]
        lines = [f"{place}: {cause(m)}" for place, m in zip(places, found, strict=True)]
        if len(lines) > MOST_LISTED:
            lines[MOST_LISTED:] = [f"…and {len(lines) - MOST_LISTED:,} more."]
        raise InputError("\n".join(lines)) from None


def mistakes(error: ValidationError) -> list[ErrorDetails]:
    # A list whose entries were all rejected is also reported as empty, which it is not.
    return [m for m in error.errors() if m["type"] != "too_short" or not m["input"]]


def cause(mistake: ErrorDetails) -> str:
    context = mistake.get("ctx", {})
    if mistake["type"] == "value_error":
        return str(context["error"])
    if mistake["type"] == "union_tag_invalid":
        known = context["expected_tags"].replace("'", "").split(", ")
        return f"{_shown(context['tag'])} is not a known kind. {suggestion(context['tag'], known)}"
    if mistake["type"] not in CAUSES:
        return mistake["msg"]
    limits = {key: _limit(value) for key, value in context.items()}
    return CAUSES[mistake["type"]].format(got=_shown(mistake["input"]), **limits)


def blamed_key(error: ValidationError) -> str:
    """The name of the field that the first mistake is in."""
    mistake = mistakes(error)[0]
    path = (*mistake["loc"], *getattr(mistake.get("ctx", {}).get("error"), "path", ()))
    return next((key for key in reversed(path) if isinstance(key, str)), "")


def _limit(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.13g}" if isinstance(value, float) else str(value).replace("'", '"')


def _shown(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str).removesuffix(".0")
    return text if len(text) <= 40 else text[:39] + "…"


def _place(mistake: ErrorDetails, data: Any) -> str:
    path = _without_union_tags(mistake["loc"], data)
    if mistake["type"].startswith("union_tag"):
        path.append("kind")
    if isinstance(inner := mistake.get("ctx", {}).get("error"), FieldError):
        path += inner.path
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)


def _without_union_tags(location: Sequence[str | int], data: Any) -> list[str | int]:
    """pydantic puts the name of a union's branch in the path, where the file has no such key."""
    path: list[str | int] = []
    tagged = False
    for key in (key for key in location if not str(key).startswith("<")):
        if isinstance(data, dict) and not tagged and key == data.get("kind"):
            tagged = True
        elif isinstance(data, dict):
            data, tagged = data.get(key), False
            path.append(key)
        elif isinstance(key, int) and isinstance(data, list | tuple):
            data = data[key]
            path.append(key)
    return path

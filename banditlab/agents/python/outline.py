"""What the source says of its agent: the class and its parameters. Nothing here runs it."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from banditlab.agents.python.defaults import last_name, number, scopes

MAX_LENGTH = 100_000
MAX_PARAMETERS = 30
GIVEN = ("arms", "steps", "rng")
METHODS = {"choose": "choose(self, t)", "learn": "learn(self, arm, reward)"}

FOR_ARMS = re.compile(r"k|(n|num|nb|number_of)_?(arms|actions|bandits)", re.IGNORECASE)


class Outline(NamedTuple):
    class_name: str
    defaults: Mapping[str, float]  # of the parameters; whole numbers are ints
    rivals: tuple[str, ...]  # earlier classes that could be agents too
    takes_arms: bool


class Argument(NamedTuple):
    name: str
    line: int
    default: ast.expr | None
    member: ast.stmt  # of the class, in which it stands


@lru_cache(maxsize=128)
def outline(source: str) -> Outline:
    """Raises ValueError, which starts "Line N: " where there is a line to blame."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "agent", "exec", dont_inherit=True)  # which finds more than parsing
            return _outline(ast.parse(source))
    except SyntaxError as error:
        place = f"Line {error.lineno}: " if error.lineno else ""
        raise ValueError(f"{place}{error.msg.rstrip('.?')}.") from None
    except (RecursionError, MemoryError):
        raise ValueError("The code is nested too deeply.") from None


def _outline(module: ast.Module) -> Outline:
    lineages: dict[str, list[ast.ClassDef]] = {}  # each class, and then its bases in this file
    for node in module.body:
        match node:
            case ast.ClassDef(name, bases):
                inherited = [c for base in bases for c in lineages.get(last_name(base), [])]
                shared_last = [*dict.fromkeys(reversed(inherited))][::-1]
                lineages.pop(name, None)
                lineages[name] = [node, *shared_last]
    lineage = _agent_among(list(lineages.values()))
    constants = scopes(module)
    defaults = {}
    for name, line, default, member in _arguments(lineage):
        if name in GIVEN:
            continue
        if default is None:
            cause = f"__init__ can be given arms, steps and rng, but not {name}."
            way = (
                "Rename it to arms"
                if FOR_ARMS.fullmatch(name)
                else "Rename it, or give it a default"
            )
            raise ValueError(f"Line {line}: {cause} {way}.")
        if (found := number(default, constants[member])) is not None:
            defaults[name] = found
    if len(defaults) > MAX_PARAMETERS:
        cause = f"an agent may have at most {MAX_PARAMETERS} parameters."
        raise ValueError(f"Line {lineage[0].lineno}: {cause}")
    takes_arms = any(argument.name == "arms" for argument in _arguments(lineage))
    rivals = (
        each[0] for each in lineages.values() if each[0] not in lineage and not _lacking(each)
    )
    return Outline(lineage[0].name, defaults, tuple(node.name for node in rivals), takes_arms)


def _agent_among(lineages: list[list[ast.ClassDef]]) -> list[ast.ClassDef]:
    """The last class that can both choose and learn."""
    if not lineages:
        raise ValueError(f"The code needs a class with {' and '.join(METHODS.values())}.")

    nearest = min(reversed(lineages), key=lambda lineage: len(_lacking(lineage)))
    if missing := " and ".join(_lacking(nearest)):
        raise ValueError(f"Line {nearest[0].lineno}: {nearest[0].name} needs {missing}.")
    return nearest


def _lacking(lineage: list[ast.ClassDef]) -> list[str]:
    members = {name for node in lineage for name in _members(node)}
    return [form for name, form in METHODS.items() if name not in members]


def _members(node: ast.ClassDef) -> Iterator[str]:
    for member in node.body:
        match member:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield name


def _arguments(lineage: list[ast.ClassDef]) -> list[Argument]:
    """Those of the `__init__` that the class has, inherits or gets as a dataclass."""
    for place, node in enumerate(lineage):
        for member in reversed(node.body):
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return _of_function(member)
        if _is_dataclass(node):
            fields = [f for c in reversed(lineage[place:]) if _is_dataclass(c) for f in _fields(c)]
            return list({field.name: field for field in fields}.values())
    return []


def _of_function(function: ast.FunctionDef) -> list[Argument]:
    arguments = function.args
    plain = [*arguments.posonlyargs, *arguments.args]
    required = [None] * (len(plain) - len(arguments.defaults))
    defaults = [*required, *arguments.defaults, *arguments.kw_defaults]
    pairs = zip([*plain, *arguments.kwonlyargs], defaults, strict=True)
    return [Argument(each.arg, each.lineno, default, function) for each, default in pairs][1:]


def _is_dataclass(node: ast.ClassDef) -> bool:
    return "dataclass" in map(last_name, node.decorator_list)


def _fields(node: ast.ClassDef) -> Iterator[Argument]:
    for member in node.body:
        match member:
            case ast.AnnAssign(annotation=hint) if last_name(hint) in ("ClassVar", "KW_ONLY"):
                pass
            case ast.AnnAssign(ast.Name(name), value=ast.Call() as call) if (
                last_name(call) == "field"
            ):
                options = {keyword.arg: keyword.value for keyword in call.keywords}
                if getattr(options.get("init"), "value", True):
                    default = options.get("default", options.get("default_factory"))
                    yield Argument(name, member.lineno, default, member)
            case ast.AnnAssign(ast.Name(name), value=default):
                yield Argument(name, member.lineno, default, member)

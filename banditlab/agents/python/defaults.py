"""The number that a default such as `-1`, `1/3` or `sqrt(2)` stands for, without running it."""

import ast
import math
import operator
from collections.abc import Callable, Iterator

from banditlab.core.spec import LARGEST

Constants = dict[str, float | None]  # None for a name that may be anything
MATHS = ("math", "np", "numpy")
OPERATIONS: dict[type | str, Callable[..., float]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: lambda base, power: base**power if abs(power) < 100 else math.pow(base, power),
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
}


def last_name(node: ast.expr) -> str:
    """Gives "sqrt" for `sqrt`, `np.sqrt`, `np.sqrt(2)` and `sqrt[2]`."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Call(inner) | ast.Subscript(inner):
            return last_name(inner)
    return ""


def number(node: ast.expr | None, constants: Constants) -> float | None:
    """None for anything but a number that a slider can hold."""

    def applied(operation: type | str, *operands: ast.expr) -> object:
        try:
            return OPERATIONS[operation](*(number(operand, constants) for operand in operands))
        except (KeyError, TypeError, ValueError, ArithmeticError):
            return None

    value: object = None
    match node:
        case ast.Constant(constant):
            value = constant
        case ast.Name(name):
            value = constants.get(name)
        case ast.Attribute(ast.Name(home), "pi" | "e" as name) if home in MATHS:
            value = getattr(math, name)
        case ast.UnaryOp(sign, operand):
            value = applied(type(sign), operand)
        case ast.BinOp(left, operation, right):
            value = applied(type(operation), left, right)
        case ast.Call(ast.Attribute(ast.Name(home), name), [argument], []) if home in MATHS:
            value = applied(name, argument)
        case ast.Call(ast.Name(name), [argument], []) if name not in constants:
            value = applied(name, argument)
    return value if is_number(value) else None  # type: ignore[return-value]


def scopes(module: ast.Module) -> dict[ast.stmt, Constants]:
    """The names that each member of a class sees when it is defined."""
    shared = [name for n in ast.walk(module) if isinstance(n, ast.Global) for name in n.names]
    found: dict[ast.stmt, Constants] = {}
    constants: Constants = {}
    for node in module.body:
        inner = constants
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            found[member] = inner
            inner = _after(member, inner)
        constants = _after(node, constants) | dict.fromkeys(shared)
    return found


def _after(node: ast.stmt, constants: Constants) -> Constants:
    """Only a plain assignment gives a name a number. Anything else leaves it in doubt."""
    bound = [*_bound(node)]
    after = constants | dict.fromkeys(constants if "*" in bound else bound)
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
            after[name] = number(value, constants)
        case ast.ImportFrom(home, names) if home in MATHS:
            for alias in names:
                if not alias.asname:
                    after.pop(alias.name, None)
    return after


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that a statement may set or delete, in its own scope."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
            return
        case ast.Name(name, ast.Store() | ast.Del()) | ast.MatchAs(name=str(name)):
            yield name
        case ast.alias(name, other):
            yield other or name
    for child in ast.iter_child_nodes(node):
        yield from _bound(child)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= LARGEST

"""The number that a default such as `-1`, `1/3` or `sqrt(2)` stands for, without running it."""

import ast
import math
import operator
from collections.abc import Callable, Mapping

from banditlab.core.spec import LARGEST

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


def number(node: ast.expr | None, constants: Mapping[str, float | None]) -> float | None:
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
        case ast.Attribute(ast.Name("math" | "np" | "numpy"), "pi" | "e" as name):
            value = getattr(math, name)
        case ast.UnaryOp(sign, operand):
            value = applied(type(sign), operand)
        case ast.BinOp(left, operation, right):
            value = applied(type(operation), left, right)
        case ast.Call(function, [argument], []):
            value = applied(last_name(function), argument)
    return value if is_number(value) else None  # type: ignore[return-value]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= LARGEST

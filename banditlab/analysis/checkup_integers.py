"""Finds fractions that are stored in an array of integers, which NumPy cuts off without a word.

It reads the source, since such an agent may still play well enough to pass for sound.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from banditlab.agents.python.agent import PythonAgent

FILLINGS = {"full": 1, "array": 0, "asarray": 0, "repeat": 0}  # which argument sets the type


def truncation(agent: PythonAgent, binary: bool) -> tuple[str, int] | None:
    """The words, and the line that makes the array. `binary` rewards are no fractions."""
    whole = {name for name, value in agent.keywords().items() if isinstance(value, int)}
    stores = list(_stores(ast.parse(agent.source)))
    made = defaultdict(list)
    for target, value in stores:
        made[ast.unparse(target)].append(value)
    whole |= {name for name, values in made.items() if all(_is_whole(v, whole) for v in values)}
    for target, value in stores:
        if isinstance(target, ast.Subscript) and _is_fraction(value, binary):
            name = ast.unparse(target.value)
            if name in made and all(_makes_integers(each, whole) for each in made[name]):
                line = made[name][0].lineno
                return (
                    f"Line {line} makes {name} an array of integers, so line {target.lineno} loses"
                    " all after the point: 0.9 is stored as 0. Make it with dtype=float."
                ), line
    return None


def _stores(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """What is assigned to, with what it is given."""
    for node in ast.walk(tree):
        if isinstance(node, ast.AugAssign | ast.AnnAssign) and node.value:
            yield node.target, node.value
        for target in node.targets if isinstance(node, ast.Assign) else ():
            assert isinstance(node, ast.Assign)
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                yield from zip(target.elts, node.value.elts, strict=False)
            else:
                yield target, node.value


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _makes_integers(node: ast.expr, whole: Collection[str]) -> bool:
    if not isinstance(node, ast.Call):
        return False
    given = [keyword.value for keyword in node.keywords if keyword.arg == "dtype"]
    place = FILLINGS.get(_called(node))
    if place is None or given or len(node.args) != place + 1 + (_called(node) == "repeat"):
        return any(re.search(r"\bu?int\d*\b", ast.unparse(kind)) for kind in given)
    return _is_whole(node.args[place], whole)


def _is_whole(node: ast.expr, whole: Collection[str]) -> bool:
    """A whole number, or a list of them."""
    match node:
        case ast.Constant(value):
            return type(value) is int
        case ast.UnaryOp(operand=inner) | ast.ListComp(elt=inner):
            return _is_whole(inner, whole)
        case ast.BinOp(ast.List() as inner, ast.Mult()):
            return _is_whole(inner, whole)
        case ast.List(items):
            return bool(items) and all(_is_whole(item, whole) for item in items)
    return ast.unparse(node) in whole


def _is_fraction(node: ast.expr, binary: bool) -> bool:
    match node:
        case ast.BinOp(op=ast.Div()):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as sign, right):
            exact = binary and not isinstance(sign, ast.Mult)  # a step size scales the reward
            return _is_fraction(left, exact) or _is_fraction(right, exact)
        case ast.Constant(float(value)):
            return not value.is_integer()
    return isinstance(node, ast.Name) and node.id in ("reward", "r") and not binary

"""Translates a formula into instructions. Python's parser reads it, but nothing is ever evaluated:
any construct that is not listed here is refused.
"""

import ast
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import count, pairwise
from typing import NamedTuple

from banditlab.agents.formula import instructions as m
from banditlab.agents.formula.vocabulary import (
    COMPARISONS,
    DERIVED,
    FUNCTIONS,
    LOGIC,
    OPERATORS,
    OVER_ARMS,
    RESERVED,
    SPELLINGS,
    STATISTICS,
)
from banditlab.core.spec import suggestion

MAX_LENGTH, MAX_DEPTH, MAX_INSTRUCTIONS, MAX_PARAMETERS = 400, 60, 300, 10


class Value(NamedTuple):
    register: int
    per_arm: bool


class Program:
    """A formula's instructions, and the names in it that are parameters."""

    def __init__(
        self, text: str, arms: int = 1, steps: int = 1, values: Mapping[str, float] = {}
    ) -> None:
        """Raises ValueError with the place and cause of a mistake."""
        self.parameters: dict[str, float] = {}
        self.places: dict[str, list[tuple[int, int]]] = {}  # where in the text each stands
        self._values = values
        self._constants = {"T": steps, "k": arms, "pi": math.pi, "inf": math.inf}
        self._steps: list[tuple[int, bool, list[Value], float]] = []
        # Where each byte of the respelled text came from, so that messages point at the original.
        pieces = [SPELLINGS.get(c, c if c.isprintable() else " ") for c in text]
        self._columns = [column for column, piece in enumerate(pieces, 1) for _ in piece.encode()]
        source = "".join(pieces)
        self._columns = self._columns[len(source) - len(source.lstrip()) :]
        if bare := re.search(r"√(?!\s*\()", text):
            raise ValueError(f"At character {bare.start() + 1}: √ needs brackets, as in √(N).")
        if "#" in source:  # Python would ignore the rest
            raise self._mistake(source.lstrip().encode().index(b"#"), "# has no meaning here")
        result = self._translate(self._parse(source.strip()), None)
        # The last instruction's result is the score, so a bare statistic needs one too.
        self._widen(result if result.register >= 0 else self._apply("a + 0", result))
        used = {step[0] for step in self._steps}
        self.draws = bool(used & {m.COIN, m.UNIFORM, m.NORMAL, m.BETA})  # anything at random
        self.recalls = bool(used & {m.SINCE, m.LAST_ARM, m.LAST_REWARD})
        solving = 500 * (m.BETA_QUANTILE in used) + 50 * (m.NORMAL_QUANTILE in used)
        self.effort = len(self._steps) * (5 if m.BETA in used else 1) + solving

    def _parse(self, source: str) -> ast.expr:
        if not source:
            raise ValueError("Type a formula, such as Q + sqrt(2*log(t)/N).")
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(source, mode="eval").body
        except SyntaxError as error:
            unbalanced = source.count("(") != source.count(")")
            if not unbalanced and not 0 < (error.offset or 0) <= len(source):
                raise ValueError("The formula ends too early.") from None
            cause = (
                "the brackets do not match"
                if unbalanced
                else "this cannot be read; is a * missing?"
            )
            raise self._mistake(
                len(source[: max(0, (error.offset or 1) - 1)].encode()), cause
            ) from None
        except (RecursionError, MemoryError):
            raise ValueError(
                f"The formula is nested too deeply: the most is {MAX_DEPTH} levels."
            ) from None

    def _mistake(self, offset: int, cause: str) -> ValueError:
        column = self._columns[min(offset, len(self._columns) - 1)]
        return ValueError(f"At character {column}: {cause}{'' if cause[-1] in '.?' else '.'}")

    def _emit(
        self,
        operation: int,
        operands: Sequence[Value] = (),
        per_arm: bool = False,
        number: float = 0,
    ) -> Value:
        per_arm = per_arm or operation in m.FOR_EACH_ARM or any(v.per_arm for v in operands)
        widened = [self._widen(v) if per_arm and operation != m.SPREAD else v for v in operands]
        if len(self._steps) >= MAX_INSTRUCTIONS:
            raise ValueError(f"The formula is too long: the most is {MAX_INSTRUCTIONS} operations.")
        self._steps.append((operation, per_arm, widened, number))
        return Value(len(self._steps) - 1, per_arm)

    def _widen(self, value: Value) -> Value:
        return value if value.per_arm else self._emit(m.SPREAD, [value], per_arm=True)

    def _apply(self, how: int | str, *operands: Value) -> Value:
        if isinstance(how, int):
            return self._emit(how, operands)
        return self._translate(
            ast.parse(how, mode="eval").body, dict(zip("abc", operands, strict=False))
        )

    def _translate(
        self, node: ast.expr, arguments: dict[str, Value] | None, depth: int = 0
    ) -> Value:
        """`arguments` is None in the user's own text, and a, b and c within a definition."""

        def part(child: ast.expr) -> Value:
            return self._translate(child, arguments, depth + 1)

        if depth > MAX_DEPTH:
            raise ValueError(f"The formula is nested too deeply: the most is {MAX_DEPTH} levels.")
        match node:
            case ast.Constant(value=int() | float() as number):
                return self._emit(m.NUMBER, number=float(number) if number < 1e308 else math.inf)
            case ast.Name():
                return self._name(node, arguments)
            case ast.BinOp(left, ast.Pow(), ast.Constant(value=2)):
                base = part(left)
                return self._emit(m.MULTIPLY, [base, base])
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return self._emit(OPERATORS[type(operator)], [part(left), part(right)])
            case ast.UnaryOp(ast.USub(), operand):
                return self._apply("0 - a", part(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return part(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return self._apply("a == 0", part(operand))
            case ast.BoolOp(logic, operands):
                return reduce(partial(self._apply, LOGIC[type(logic)]), map(part, operands))
            case ast.Compare(left, tests, others) if all(
                type(test) in COMPARISONS for test in tests
            ):
                pairs = zip(tests, pairwise(map(part, [left, *others])), strict=True)
                truths = [self._apply(COMPARISONS[type(test)], *pair) for test, pair in pairs]
                return reduce(partial(self._apply, m.MULTIPLY), truths)
            case ast.IfExp(test, body, otherwise):
                return self._emit(m.CHOOSE, [part(test), part(body), part(otherwise)])
            case ast.Call(ast.Name(name), given, []):
                return self._call(name, node.col_offset, [part(each) for each in given])
            case ast.Tuple():
                raise self._mistake(
                    node.col_offset, "a comma is out of place; write decimals as 0.5"
                )
        raise self._mistake(
            node.col_offset, "only numbers, names, arithmetic and the listed functions are allowed"
        )

    def _call(self, name: str, offset: int, given: list[Value]) -> Value:
        if name in ("min", "max") and len(given) > 2:
            return reduce(partial(self._apply, FUNCTIONS[name, 2]), given)
        if (name, len(given)) in FUNCTIONS:
            return self._apply(FUNCTIONS[name, len(given)], *given)
        if name in OVER_ARMS and len(given) == 1:
            raise self._mistake(offset, f"for the {name} over all arms, write {OVER_ARMS[name]}(…)")
        if counts := [str(count) for known, count in FUNCTIONS if known == name]:
            raise self._mistake(
                offset, f"{name} takes {' or '.join(counts)} in its brackets, not {len(given)}"
            )
        known = sorted({known for known, _ in FUNCTIONS})
        raise self._mistake(offset, f"{name} is not a function. {suggestion(name, known)}")

    def _name(self, node: ast.Name, arguments: dict[str, Value] | None) -> Value:
        name = node.id
        if arguments and name in arguments:
            return arguments[name]
        if arguments is None and (name.startswith("_") or len(name) > 20):
            raise self._mistake(node.col_offset, "a name starts with a letter, and has at most 20")
        if name in STATISTICS:
            return Value(STATISTICS[name], per_arm=True)
        if name in DERIVED:
            return self._apply(DERIVED[name])
        if name in ("t", "arm"):
            return self._emit(m.STEP if name == "t" else m.ARM)
        if name in self._constants:
            return self._emit(m.NUMBER, number=self._constants[name])
        if any(name == known for known, _ in RESERVED):
            raise self._mistake(node.col_offset, f"{name} needs brackets: {name}(…)")
        self.parameters[name] = self._values.get(name, 1.0)
        columns = self._columns[node.col_offset : node.end_col_offset]
        self.places.setdefault(name, []).append((columns[0] - 1, columns[-1]))
        if len(self.parameters) > MAX_PARAMETERS:
            raise self._mistake(
                node.col_offset, f"there may be at most {MAX_PARAMETERS} parameters"
            )
        return self._emit(m.NUMBER, number=self.parameters[name])

    def assemble(self) -> list[float]:
        """The program, in which registers are reused."""
        last_use = {v.register: place for place, step in enumerate(self._steps) for v in step[2]}
        held: dict[int, int] = {}
        code: list[float] = [len(self._steps), 0, self.draws]
        for place, (operation, per_arm, operands, number) in enumerate(self._steps):
            # Never one of the operands, since an overlap would turn vector instructions off.
            result = next(r for r in count() if r not in held.values())
            sources = [held.get(v.register, v.register) for v in operands]
            code += [operation, per_arm, result, *sources, *[0, 0, number][len(sources) :]]
            held = {step: r for step, r in held.items() if last_use.get(step, 0) > place} | {
                place: result
            }
            code[m.REGISTERS] = max(code[m.REGISTERS], result + 1)
        return code

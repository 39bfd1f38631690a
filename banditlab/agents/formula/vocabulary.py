"""The words and signs of the formula language, and what each becomes.

Any bare name that is not listed here is a parameter, and documents rely on that. So whatever is
added to the language is a call, whose bare name stays free.
"""

import ast

from banditlab.agents.formula import instructions as m

# By heading: what is typed, and what it means.
GLOSSARY = {
    "This arm": {
        "Q": "its estimate",
        "N": "its number of rewards",
        "wins, total": "their sum",
        "losses": "N − wins",
        "mean, var, sd": "their mean, variance (over N) and standard deviation",
        "pending": "its pulls that await their reward",
        "since()": "steps since its last pull, or t if it has had none",
        "arm": "its number, from 1",
    },
    "The run": {
        "t, T, k": "the step, the last step and the number of arms",
        "last_reward()": "the latest reward to arrive, or 0 before any",
        "last_arm()": "the number of the arm that paid it, or 0 before any",
    },
    "Over all arms": {
        "highest(x), lowest(x)": "of any expression, as in Q == highest(Q)",
        "sum(x), average(x)": "likewise; all four skip an untried arm's NaN",
    },
    "Chance": {
        "uniform(), uniform(a, b)": "a uniform draw for each arm",
        "normal(), normal(mean, sd)": "a normal draw for each arm",
        "beta(a, b)": "a Beta draw for each arm",
        "coin()": "one uniform draw for all arms",
        "beta_quantile(p, a, b)": "the value that a Beta draw is below with chance p",
        "normal_quantile(p, mean, sd)": "the same for a normal draw; mean and sd are optional",
    },
    "Arithmetic": {
        "sqrt exp log ln log2 log10": "as usual; log is natural",
        "abs floor ceil min max pow": "min and max take two or more values",
        "sin cos tanh pi inf": "as usual",
        "a if test else b": "with < <= > >= == != and or not; true is 1 and false is 0",
    },
}
EXAMPLES = {
    "UCB": "Q + c*sqrt(log(t)/N)",
    "ε-greedy": "uniform() if coin() < eps else Q == highest(Q)",
    "Win-stay, lose-shift": "(arm == last_arm()) == (last_reward() > 0)",
}
STATISTICS = {
    "Q": m.Q,
    "N": m.N,
    "total": m.TOTAL,
    "wins": m.TOTAL,
    "pending": m.PENDING,
    "_squares": m.SQUARES,
}
DERIVED = {"losses": "N - wins", "mean": "total / N", "var": "_squares / N", "sd": "sqrt(var)"}
OPERATORS = {
    ast.Add: m.ADD,
    ast.Sub: m.SUBTRACT,
    ast.Mult: m.MULTIPLY,
    ast.Div: m.DIVIDE,
    ast.Pow: m.POWER,
    ast.Mod: m.MODULO,
}
# By name and number of arguments: an operation, or a formula in the arguments a, b and c.
Functions = dict[tuple[str, int], int | str]
RESERVED: Functions = {
    ("sqrt", 1): m.SQRT, ("log", 1): m.LOG, ("ln", 1): m.LOG, ("exp", 1): m.EXP,
    ("abs", 1): m.ABS, ("floor", 1): m.FLOOR, ("sin", 1): m.SIN, ("cos", 1): m.COS,
    ("tanh", 1): m.TANH, ("pow", 2): m.POWER, ("min", 2): m.MIN, ("max", 2): m.MAX,
    ("uniform", 0): m.UNIFORM, ("normal", 0): m.NORMAL, ("coin", 0): m.COIN,
    ("log2", 1): "log(a) / log(2)", ("log10", 1): "log(a) / log(10)", ("ceil", 1): "-floor(-a)",
    ("uniform", 2): "a + (b - a) * uniform()", ("normal", 2): "a + b * normal()",
}  # fmt: skip
# Without brackets, these names are parameters.
UNRESERVED: Functions = {
    ("beta", 2): m.BETA,
    ("since", 0): m.SINCE,
    ("last_arm", 0): m.LAST_ARM,
    ("last_reward", 0): m.LAST_REWARD,
    ("highest", 1): m.HIGHEST,
    ("lowest", 1): "-highest(-a)",
    ("sum", 1): m.SUM,
    ("average", 1): "sum(a) / sum(a == a)",  # NaN is not equal to itself
    ("beta_quantile", 3): m.BETA_QUANTILE,
    ("normal_quantile", 1): m.NORMAL_QUANTILE,
    ("normal_quantile", 3): "b + c * normal_quantile(a)",
}
FUNCTIONS = RESERVED | UNRESERVED
OVER_ARMS = {"max": "highest", "min": "lowest", "mean": "average", "total": "sum"}
COMPARISONS: dict[type, int | str] = {
    ast.Lt: m.LESS, ast.Eq: m.EQUAL, ast.Gt: "b < a", ast.NotEq: "not a == b",
    ast.LtE: "(a < b) + (a == b)", ast.GtE: "(b < a) + (a == b)",
}  # fmt: skip
LOGIC = {ast.And: "(b != 0) if a else 0", ast.Or: "1 if a else (b != 0)"}
SPELLINGS = {
    "^": "**",
    "·": "*",
    "×": "*",
    "÷": "/",
    "−": "-",
    "√": "sqrt",
    "²": "**2",
    "≤": "<=",
    "≥": ">=",
}

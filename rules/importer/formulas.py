"""The arithmetic of recipes, over an entry's blackboard keys."""

import ast
import operator
import re
from collections.abc import Callable
from functools import cache

from rules.importer.blackboard import MissingKeyError

_KEY = re.compile(r"(?<![\w.])(?:\$\w+|[a-z_][\w@.\[\]]*(?![\w@.\[\]]*\())")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_FUNCTIONS: dict[str, Callable[..., float]] = {"min": min, "max": max, "abs": abs}


class RecipeError(ValueError):
    """A recipe that is wrong whatever the tables hold."""


def evaluate(formula: str, number_of: Callable[[str], float]) -> float:
    """`a|b` is b where a key of a is missing, and a last `%` multiplies the whole by 100."""
    try:
        value = _value(_parsed(formula.removesuffix("%")), number_of)
    except ZeroDivisionError:
        raise MissingKeyError(formula) from None
    # The tables hold single-precision numbers.
    return round(value * (100 if formula.endswith("%") else 1), 4)


@cache
def _parsed(formula: str) -> ast.expr:
    try:
        return ast.parse(_KEY.sub(lambda key: repr(key[0]), formula), mode="eval").body
    except SyntaxError as error:
        raise RecipeError(f"{formula!r} is no formula") from error


def _value(node: ast.expr, number_of: Callable[[str], float]) -> float:
    match node:
        case ast.Constant(value=str(key)):
            return number_of(key)
        case ast.Constant(value=int(number) | float(number)):
            return number
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand, number_of)
        case ast.BinOp(op=ast.BitOr()):
            try:
                return _value(node.left, number_of)
            except MissingKeyError:
                return _value(node.right, number_of)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return float(
                _OPERATORS[type(node.op)](_value(node.left, number_of), _value(node.right, number_of))
            )
        case ast.Call(func=ast.Name(id=name)) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(argument, number_of) for argument in node.args))
    raise RecipeError(f"a formula cannot hold {ast.unparse(node)!r}")

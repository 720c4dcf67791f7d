"""Arithmetic, worked out by code. The expression is parsed and walked, and never run."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, Overflow, Underflow, localcontext
from typing import Annotated, Any

from langchain_core.tools import ToolException

LONGEST_EXPRESSION = 300
MOST_DIGITS = 30
"""The limit on each side of the decimal point, at every step."""
SHOWN_DIGITS = 10

_SYNTAX = "Use numbers, brackets, + - * / **, sqrt(x), abs(x) and round(x, places), with no units or separators."
_OPERATORS: dict[type[ast.AST], Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SIGNS: dict[str, Any] = {"×": "*", "÷": "/", "−": "-", "^": "**"}


class BadArguments(ToolException):
    """What was wrong with a call. The model is told, and a guest may read it."""


def calculator(expression: Annotated[str, "Such as (42 + 18) * 15 / 100."]) -> str:
    """Work out arithmetic: + - * / **, brackets, sqrt(x), abs(x) and round(x, places).
    Use only numbers that the user or a passage gave, and write 15% as 15 / 100."""
    if len(expression) > LONGEST_EXPRESSION:
        raise BadArguments(f"An expression may have up to {LONGEST_EXPRESSION} characters.")
    text = " ".join(expression.translate(str.maketrans(_SIGNS)).split())
    if not re.fullmatch(r"[a-z0-9 .,+*/()-]+", text):
        raise BadArguments(_SYNTAX)
    with localcontext(Context(prec=2 * MOST_DIGITS, Emax=MOST_DIGITS - 1, Emin=-MOST_DIGITS)) as context:
        context.traps[Underflow] = True
        try:
            result = _shown(_value(ast.parse(text, mode="eval").body, text))
        except SyntaxError:
            raise BadArguments(_SYNTAX) from None
        except (Overflow, Underflow):
            raise BadArguments(f"A number may have up to {MOST_DIGITS} digits.") from None
        except DecimalException:
            raise BadArguments("It has no value: it divides by zero, or takes a root of a negative number.") from None
    # With a slash, the check of an answer would parse two numbers as one fraction or a date.
    return f"{text.replace('**', '^').replace('*', '×').replace('/', '÷')} = {result}"


def _value(node: ast.expr, text: str) -> Decimal:
    match node:
        case ast.Constant() if re.fullmatch(r"[\d.]*\d\.?", written := text[node.col_offset : node.end_col_offset]):
            return +Decimal(written)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            value = _OPERATORS[type(sign)](_value(left, text), _value(right, text))
            if value.is_infinite():  # Zero to a negative power.
                raise DecimalException
            return value
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand, text))
        case ast.Call(ast.Name("sqrt"), [number], []):
            return _value(number, text).sqrt()
        case ast.Call(ast.Name("abs"), [number], []):
            return abs(_value(number, text))
        case ast.Call(ast.Name("round"), [number], []):
            return _rounded(_value(number, text), 0)
        case ast.Call(ast.Name("round"), [number, places], []):
            return _rounded(_value(number, text), int(_value(places, text)))
    raise BadArguments(_SYNTAX)


def _rounded(value: Decimal, places: int) -> Decimal:
    if abs(places) >= MOST_DIGITS:
        raise Overflow
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _shown(value: Decimal) -> str:
    """Format the value with its usual roundings, since an answer may give only a figure that the result has."""
    places = min(max(SHOWN_DIGITS - value.adjusted() - 1, 2), MOST_DIGITS - 1)
    full, *short = (f"{_rounded(value, each).normalize() + 0:f}" for each in (places, 2, 1, 0))
    if full == short[0]:
        return full
    roundings = [each for each in dict.fromkeys(short) if each != "0"]
    return f"{full} (rounded: {'; '.join(roundings)})" if roundings else full

"""Reports which lines of `mark` run, and the numbers that are worth a click on each side.

Unlike `sys.settrace`, a probe does not slow turtle down.
"""

import ast
import builtins
from functools import cache
from types import CodeType

from . import protocol

PROBE_NAME = "__record_line__"
MAX_COORDINATE = 1000


@cache
def record_line(line: int) -> None:
    protocol.send_event("Trace", {"Line": line})


def compile_with_probes(source: bytes, path: str) -> CodeType:
    """No line number changes."""
    tree = ast.parse(source, path)
    numbers = list_compared_numbers(tree)
    lines: list[int] = []
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in list(ast.walk(functions["mark"])) if "mark" in functions else []:
        for field in ["body", "orelse"]:
            if isinstance(block := getattr(node, field, None), list):
                setattr(node, field, insert_probes(block, lines))
    protocol.send_event("CoverageTargets", {"mark_lines": lines, "compared_numbers": numbers})
    vars(builtins)[PROBE_NAME] = record_line
    return compile(tree, path, "exec", dont_inherit=True)


def list_compared_numbers(tree: ast.AST) -> list[float]:
    """Includes the numbers that are assigned to a variable in a comparison."""
    nodes = list(ast.walk(tree))
    operands = [it for node in nodes if isinstance(node, ast.Compare) for it in ast.walk(node)]
    names = {node.id for node in operands if isinstance(node, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in names:
            operands.append(getattr(node.value, "operand", node.value))
    values = [node.value for node in operands if isinstance(node, ast.Constant)]
    return [float(it) for it in values if isinstance(it, (int, float)) and it < MAX_COORDINATE]


def insert_probes(block: list[ast.stmt], lines: list[int]) -> list[ast.stmt]:
    """Appends the line of each probe to `lines`."""
    statements: list[ast.stmt] = []
    for statement in block:
        # A constant can be a docstring, which must stay first.
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            probe = ast.parse(f"{PROBE_NAME}({statement.lineno})").body[0]
            statements.append(ast.increment_lineno(probe, statement.lineno - 1))
            lines.append(statement.lineno)
        statements.append(statement)
    return statements

"""Parses source files for facts.rs, without running them.

Each request is a line with a length, and then that many bytes. Each reply is one line of JSON.
"""

import ast
import json
import sys
import warnings
import zlib
from typing import Any, TypeGuard

MAX_PATH_LENGTH = 260


def collect_facts(source: bytes) -> dict[str, Any]:
    imports: set[str] = set()
    strings: set[str] = set()
    functions: set[str] = set()
    names: set[str] = set()
    docstrings: set[ast.AST] = set()
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.Expr):
            docstrings.add(node.value)
        elif isinstance(node, ast.Constant) and node not in docstrings:
            value = node.value
            if isinstance(value, str) and len(value) <= MAX_PATH_LENGTH and value.isprintable():
                strings.add(value)
        elif isinstance(node, ast.FunctionDef):
            functions.add(node.name.lower().replace("_", ""))
        elif isinstance(node, ast.Import):
            imports.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            imports.add(node.module.partition(".")[0])
    return {
        "imports": sorted(imports),
        "strings": sorted(strings),
        "reads_input": bool(names & {"input", "stdin"}),
        "uses_starter": "mark" in functions and "shared_variables" in names,
        "defines_game": bool(functions & {"mark", "checkstatus"}),
        "definitions": {
            node.name: zlib.crc32(describe_structure(node).encode(errors="replace"))
            for node in tree.body
            if isinstance(node, (ast.FunctionDef, ast.ClassDef))
        },
        "click_handlers": [
            ast.unparse([*node.args, *node.keywords][0]).removeprefix("fun=")
            for node in nodes
            if is_call(node, "onscreenclick") and (node.args or node.keywords)
        ],
        "truth_tested_lines": list_truth_tested_lines(nodes),
    }


def is_call(node: ast.AST, name: str) -> TypeGuard[ast.Call]:
    function = node.func if isinstance(node, ast.Call) else None
    return name in [getattr(function, "id", None), getattr(function, "attr", None)]


def describe_structure(node: ast.AST) -> str:
    """Unlike `ast.dump`, it omits docstrings, and is the same in every version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    scalars = [repr(it) for _, it in ast.iter_fields(node) if isinstance(it, (str, int, float))]
    children = map(describe_structure, ast.iter_child_nodes(node))
    return f"{type(node).__name__}({''.join([*scalars, *children])})"


def list_truth_tested_lines(nodes: list[ast.AST]) -> list[int]:
    """Finds each call of `check_status` whose result, or its variable, is the test of an `if`."""
    tests = [node.test for node in nodes if isinstance(node, ast.If)]
    tests += [test.operand for test in tests if isinstance(test, ast.UnaryOp)]
    tested_names = {test.id for test in tests if isinstance(test, ast.Name)}
    tests += [
        node.value
        for node in nodes
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in tested_names
    ]
    return [test.lineno for test in tests if is_call(test, "check_status")]


def serve_requests() -> None:
    warnings.simplefilter("ignore")
    while length := sys.stdin.buffer.readline():
        source = sys.stdin.buffer.read(int(length))
        try:
            facts = collect_facts(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            facts = {}
        print(json.dumps(facts), flush=True)


serve_requests()

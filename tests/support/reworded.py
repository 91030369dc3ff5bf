"""Prints what `compare` and `check` decide about some projects, with every sentence of the product garbled or not.

python -m tests.support.reworded garbled|plain FOLDER...
"""

import ast
import json
import re
import sys
import zlib
from importlib.machinery import SourceFileLoader
from string import ascii_lowercase

PROSE = re.compile(r"[A-Za-z+],? [a-z]{2,} [A-Za-z]|^ ?[a-z]{2,} [a-z]{2,} ?$")
NO_PROSE = re.compile(r"\\[bdsw]|\(\?|^(SELECT|CREATE|INSERT|DELETE|UPDATE|PRAGMA|version https)")
LETTERS_OUTSIDE_BRACES = re.compile(r"(\{[^{}]*\})|[A-Za-z]+")


class Garbler(ast.NodeTransformer):
    """Each file has a cipher of its own, so that a sentence no longer equals its copy in another."""

    def __init__(self, path):
        shift = 1 + zlib.crc32(path.rpartition("pytest_rowtether")[2].encode()) % 25
        self.cipher = str.maketrans(ascii_lowercase, ascii_lowercase[shift:] + ascii_lowercase[:shift])

    def visit_Call(self, node):
        is_list_of_words = isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Constant)
        is_list_of_attributes = (
            isinstance(node.func, ast.Name) and node.func.id == "_below"
        )  # in run/reuse/questions.py
        is_kept = is_list_of_attributes or (is_list_of_words and node.func.attr == "split")
        return node if is_kept else self.generic_visit(node)

    def visit_Constant(self, node):
        if isinstance(node.value, str) and PROSE.search(node.value) and not NO_PROSE.search(node.value):
            node.value = LETTERS_OUTSIDE_BRACES.sub(lambda m: m[1] or m[0].lower().translate(self.cipher), node.value)
        return node


def garble_imports():
    get_code = SourceFileLoader.get_code

    def garbled(loader, name):
        if not name.startswith("pytest_rowtether"):
            return get_code(loader, name)
        return compile(Garbler(loader.path).visit(ast.parse(loader.get_data(loader.path))), loader.path, "exec")

    SourceFileLoader.get_code = garbled


def decisions(folder):
    from pytest_rowtether import open_project
    from pytest_rowtether.render.entries import listing

    for report in open_project(folder).check(), open_project(folder).compare("HEAD"):
        yield {
            "exit": report.exit_code,
            "findings": [(each.id, each.severity, getattr(each, "classification", "")) for each in report.findings],
            "gaps": [(gap.code, gap.subject) for gap in report.gaps],
            "entries": [[[each.id for each in entry.findings] for entry in some] for some in listing(report)],
            "words": [each.message for each in report.findings],
        }


if __name__ == "__main__":
    if sys.argv[1] == "garbled":
        garble_imports()
    print(json.dumps([each for folder in sys.argv[2:] for each in decisions(folder)]))

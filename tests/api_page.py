"""Write the reference part of docs/api.md from the docstrings of `ddad`: python -m tests.api_page"""

import ast
import dataclasses
import inspect
import re
from pathlib import Path
from textwrap import dedent

from ddad_gui.library import ddad

PAGE = Path(__file__).parents[1] / "docs/api.md"
BEGIN, END = "<!-- Generated from the docstrings by python -m tests.api_page -->", "<!-- End of generated -->"


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def definition(thing):
    """Return the syntax tree of a function or class, which has its annotations as they were written."""
    return ast.parse(dedent(inspect.getsource(thing))).body[0]


def signature(node):
    """Return a function's name and arguments, without their annotations or self."""
    arguments = ast.parse(ast.unparse(node)).body[0].args
    for each in ast.walk(arguments):
        each.annotation = None
    return f"{node.name}({re.sub(r'^self(, )?', '', ast.unparse(arguments))})"


def markdown(docstring, types=()):
    """Return a docstring with its sections as tables, and its examples as code."""
    text, *sections = re.split(r"^(Args|Raises|Example):\n", docstring, flags=re.MULTILINE)
    blocks = [re.sub(r"^(>>> .*?)(?=\n\n|\Z)", r"```pycon\n\1\n```", text.strip(), flags=re.M | re.S)]
    for title, body in zip(sections[::2], map(dedent, sections[1::2]), strict=True):
        entries = re.findall(r"^(\S+): (.*(?:\n .*)*)", body, re.MULTILINE)
        if title == "Args":
            rows = [(f"`{name}`", f"`{dict(types).get(name, 'Any')}`", meaning) for name, meaning in entries]
            blocks.append(table(["Argument", "Type", "Meaning"], rows))
        elif title == "Raises":
            blocks += [f"Raises `{name}`: {cell(meaning)}" for name, meaning in entries]
        else:
            blocks.append(f"```pycon\n{body.strip()}\n```")
    return "\n\n".join(blocks)


def function_entry(function):
    node = definition(function)
    types = {each.arg: ast.unparse(each.annotation) for each in ast.walk(node.args) if type(each) is ast.arg}
    call = f"```text\nddad.{signature(node)} -> {ast.unparse(node.returns)}\n```"
    return f"{call}\n\n{markdown(inspect.getdoc(function), types)}"


def class_entry(kind):
    rows, body = [], definition(kind).body
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            name = node.name if node.decorator_list else signature(node)
            returns = ast.unparse(node.returns).replace("'LiveSheet'", "Figure")
            rows.append((f"`{name}`", f"`{returns}`", ast.get_docstring(node)))
        elif isinstance(node, ast.AnnAssign):
            meaning = following.value.value if isinstance(following, ast.Expr) else ""
            rows.append((f"`{node.target.id}`", f"`{ast.unparse(node.annotation)}`", meaning))
    base = "" if kind.__base__ is object else f" Extends `{kind.__base__.__name__}`."
    if dataclasses.is_dataclass(kind):
        return f"{inspect.getdoc(kind)}\n\nFields: {', '.join(f'{name} ({hint})' for name, hint, _ in rows)}."
    members = f"\n\n{table(['Member', 'Type', 'Meaning'], rows)}" if rows else ""
    return f"{inspect.getdoc(kind)}{base}{members}"


def reference():
    sections = {"Functions": [], "Results": [], "Errors": []}
    for name in ddad.__all__:
        thing = getattr(ddad, name)
        if inspect.isclass(thing):
            title, entry = "Errors" if issubclass(thing, Exception) else "Results", class_entry(thing)
        else:
            title, entry = "Functions", function_entry(thing)
        sections[title].append(f"### {name}\n\n{entry}")
    blocks = [block for title, entries in sections.items() for block in (f"## {title}", *entries)]
    text = "\n\n".join([markdown(inspect.getdoc(ddad)), *blocks])
    return re.sub(r"(?<!`)``(?!`)", "`", text).replace("Floats", "ndarray").replace("`Ints`", "`ndarray`")


def current_page():
    """Return what the page should hold: its other parts as they are, around a fresh reference."""
    text = PAGE.read_text("utf-8")
    return f"{text[: text.index(BEGIN)]}{BEGIN}\n\n{reference()}\n\n{text[text.index(END) :]}"


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")

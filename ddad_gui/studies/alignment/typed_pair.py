"""Two short sequences that the user types, which are aligned in the edit model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ddad_gui.studies.alignment.settings import ALIGN, LONGEST_WORD
from ddad_gui.studies.study import Blank
from ddad_gui.workspace.state import HANDMADE, Edit, Instance, Workspace
from engine.errors import InputError
from engine.instances import Sequences


def are_words(texts: Sequence[str]) -> bool:
    """Return whether the texts are two short runs of the letters A to Z."""
    return len(texts) == 2 and all(
        text.isascii() and text.isalpha() and len(text) <= LONGEST_WORD for text in texts
    )


def pair_of(first: str, second: str) -> Sequences:
    """Return two words as an instance's data, or raise InputError."""
    rows = first.strip(), second.strip()
    if not are_words(rows):
        raise InputError(f"A word has 1 to {LONGEST_WORD} of the letters A to Z. Paste or open longer ones.")
    return Sequences(("first", "second"), rows)


def replace_words(first: str, second: str) -> Edit:
    """Return the edit that replaces the selected pair's two words."""
    pair = pair_of(first, second)
    return lambda workspace: workspace.with_edited_data("sequences", lambda old: replace(old, rows=pair.rows))


def with_words(first: str, second: str, workspace: Workspace) -> Workspace:
    """Add two words as an instance, and show their regions with the words open for editing."""
    added = workspace.adding([Instance(workspace.unused_name("two words"), pair_of(first, second), HANDMADE)])
    chosen = added.reset_page(ALIGN).with_settings(ALIGN, model="edit", tool=None, box=None)
    return chosen.with_view(ALIGN, editing=True).showing(ALIGN, "regions")


BLANK = Blank(
    "Type two words",
    "See every alignment that some costs make optimal.",
    partial(with_words, "kitten", "sitting"),
)

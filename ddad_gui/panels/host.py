"""What a panel may ask of the window around it."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours.stops import Tour
from ddad_gui.workspace.settings import Setting
from ddad_gui.workspace.state import Edit, Workspace


class Host(Protocol):
    @property
    def workspace(self) -> Workspace: ...

    def apply(self, edit: Edit, gesture: Hashable = None) -> None:
        """Change the workspace, or raise InputError. Edits with one `gesture` are undone together."""

    def attempt(self, edit: Edit | None, gesture: Hashable = None) -> None:
        """Change the workspace, and show the user an InputError instead of raising it."""

    def browse(
        self, setting: Setting, loaded: Callable[[Any], None], refused: Callable[[str], None]
    ) -> None: ...

    def save_output(self, output: Output) -> None: ...

    def open_example(self, example: Example) -> None: ...

    def open_tour(self, tour: Tour, index: int = 0) -> None: ...

    def show_gallery(self) -> None: ...

    def open_algorithm(self, new: bool) -> None: ...

"""Printing answers, notices and progress, on whatever the standard streams turn out to be."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

from tqdm import tqdm

from ddad_gui.studies.forecast import Forecast
from engine.work import THREADS, Progress, Work

_SPELT_OUT = str.maketrans(
    {"α": "alpha", "β": "beta", "δ": "delta", "ε": "epsilon", "η": "eta", "ρ": "rho", "ℓ": "l", "₁": "1"}
    | {"₂": "2", "−": "-", "–": "-", "→": "->", "≤": "<=", "≥": ">=", "∞": "inf", "√": "sqrt ", "“": '"'}
    | {"”": '"', "…": "...", "×": "x", "·": "*", "±": "+/-"}
)


def prepare_streams() -> None:
    """Where an encoding lacks our symbols, as Windows's code pages do, they are spelt out."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        spelt = error.object[error.start : error.end].translate(_SPELT_OUT)
        return spelt.encode("ascii", "backslashreplace").decode(), error.end

    codecs.register_error("ddad", spell)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ddad")


def notify(message: str) -> None:
    with suppress(OSError):
        tqdm.write(f"ddad: {message}", file=sys.stderr)


def print_answer(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would try the stream again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A broken pipe is a reader, such as `head`, that has seen enough.
        if not isinstance(error, BrokenPipeError):
            raise


@contextmanager
def terminal_work(threads: bool = True) -> Iterator[Work]:
    """A bar shows on a terminal or in a notebook once work proves long. Very long work is announced."""
    hidden = False if "ipykernel" in sys.modules else None
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    stopped, pool, forecast, announced = Event(), ThreadPoolExecutor(THREADS), Forecast(), False
    with tqdm(total=1.0, disable=hidden, delay=0.7, leave=False, miniters=0, bar_format=layout) as bar:

        def report(share: float | None, doing: str) -> None:
            nonlocal announced
            if (left := forecast.time_left(share)) and not announced:
                announced = True
                notify(f"At this pace the work will take {left}. Ctrl-C stops it.")
            bar.set_description_str(doing, refresh=False)
            bar.update(min(share or 0, 1) - bar.n)

        try:
            yield Work(pool if threads else None, Progress(report, cancelled=stopped.is_set))
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)

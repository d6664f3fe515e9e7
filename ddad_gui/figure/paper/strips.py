"""Writing a large PNG a strip at a time. matplotlib and Pillow would hold all its pixels at once."""

import struct
import zlib
from typing import BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure as Sheet

STRIP_PIXELS = 6_000_000

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INCHES_PER_METRE = 1 / 0.0254


def save_in_strips(sheet: Sheet, dpi: int, stream: BinaryIO) -> None:
    """Draw the sheet once for each strip, from the top, and compress its rows into one RGB image."""

    def write_chunk(kind: bytes, data: bytes) -> None:
        stream.write(struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)))

    width, height = (int(side * dpi) for side in sheet.get_size_inches())
    whole = sheet.bbox_inches.get_points().copy()
    sheet.set_dpi(dpi)
    stream.write(_SIGNATURE)
    write_chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0))
    write_chunk(b"pHYs", struct.pack(">2IB", *[round(dpi * _INCHES_PER_METRE)] * 2, 1))
    compressor, rows = zlib.compressobj(), max(STRIP_PIXELS // width, 1)
    for top in range(height, 0, -rows):
        bottom = max(top - rows, 0)
        # The sheet is moved down, until this strip lies on the renderer.
        sheet.bbox_inches.set_points(np.subtract(whole, (0, bottom / dpi)))
        renderer = RendererAgg(width, top - bottom, dpi)
        sheet.draw(renderer)
        pixels = np.asarray(renderer.buffer_rgba())
        # Each row starts with its filter type, which is 0 for none.
        lines = np.pad(pixels[..., :3].reshape(top - bottom, -1), ((0, 0), (1, 0)))
        write_chunk(b"IDAT", compressor.compress(lines.data))
    write_chunk(b"IDAT", compressor.flush())
    write_chunk(b"IEND", b"")

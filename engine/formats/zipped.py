"""The zip archives that are instance files: Excel workbooks and NumPy's .npz."""

from zipfile import ZipFile

from engine.errors import InputError
from engine.formats import limits
from engine.formats.content import Content, library_errors
from engine.formats.reading import Found, Reading


def read(content: Content, reading: Reading) -> list[Found]:
    """Read the archive as a workbook or as .npz, whichever its members show."""
    with content.binary() as stream, library_errors("zip"), ZipFile(stream) as archive:
        # A member never gives more than the size that it declares.
        limits.check_expansion(sum(member.file_size for member in archive.infolist()), content.size)
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            from engine.formats.workbook import read_workbook

            return read_workbook(content, archive, reading)
        if names and all(name.endswith(".npy") for name in names):
            from engine.formats.numpy_arrays import read_npz

            return read_npz(content, archive, reading)
    raise InputError(
        "This zip archive is neither an .xlsx workbook nor an .npz file. Unpack it, or save it as one."
    )

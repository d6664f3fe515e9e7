"""Text for streams whose encoding lacks mathematical symbols, as Windows's code pages do."""

import re
import unicodedata

_SYMBOLS = {"−": "-", "–": "-", "→": "->", "≤": "<=", "≥": ">=", "≈": "~", "∞": "inf", "√": "sqrt "}
_SYMBOLS |= {"“": '"', "”": '"', "×": "x", "·": "*", "±": "+/-", "‖": "||", "⟨": "<", "⟩": ">", "½": "1/2"}
_SYMBOLS |= {"ŷ": "y-hat", "∅": "{}", "∇": "grad ", "÷": "/", "′": "'", "’": "'", "ᵅ": "^alpha", "ᵝ": "^beta"}
_SYMBOLS |= {"ꜰ": "_F", "ɢ": "_G"}
_EXPONENT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def in_ascii(character: str) -> str:
    """Return a spelling such as "alpha" for α or "1" for ₁, or else an escape sequence."""
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.lower() if greek[1] == "SMALL" else name.title()
    spelt = _SYMBOLS.get(character) or unicodedata.normalize("NFKC", character)
    return spelt.encode("ascii", "backslashreplace").decode()


def encodable(text: str, stream: object) -> str:
    """Return the text with each character that the stream cannot encode spelt out in ASCII.

    >>> import io
    >>> encodable("α ≤ 10¹⁴ at the café", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    'alpha <= 10^14 at the café'
    """
    encoding = getattr(stream, "encoding", None) or "utf-8"

    def fits(part: str) -> bool:
        return part.encode(encoding, "ignore").decode(encoding) == part

    if fits(text):
        return text
    text = _EXPONENT.sub(lambda run: "^" + unicodedata.normalize("NFKC", run[0]), text)
    return "".join(each if fits(each) else in_ascii(each) for each in text)

"""Headings that are known by name. They rank a table's readings or pick one, and never rule one out."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _named(nouns: str) -> re.Pattern[str]:
    """As in `driver`, `Drivers`, `driver_id` or `Driver name`."""
    return _words(rf"(?:{nouns})s?(?:{_SUFFIX})?")


def _within(words: str) -> re.Pattern[str]:
    """As a word of its own, such as `cost` in `travel_cost`."""
    return _words(rf"(?<![^\W_])(?:{words})(?![^\W_])")


_SUFFIX = r"[ _-]?(?:id|name|no\.?|nr\.?|number|code|#)"
_COST = r"costs?|kosten|co[uû]ts?"
_GAIN = r"profits?|revenues?|benefits?|rewards?|utility|gewinn|scores?|values?"
_MEASURE = rf"{_COST}|{_GAIN}|weights?|dist(?:ances?)?|times?|durations?|prices?|preis|km|minutes"

DOER = _named(
    "driver|courier|worker|agent|person|employee|staff|technician|vehicle|truck|van|machine"
    "|fahrer|fahrzeug|mitarbeiter|chauffeur"
)
TASK = _named("job|task|order|stop|route|trip|shift|customer|delivery|auftrag|tour")
VEHICLE = _words("truck|van")
"""These may as well name one column, beside `Bike`."""
ID = _words(r"id|name|label|row labels|index|row|from|#|no\.?|.*[ _]id|unnamed: 0|.*\\.*|\D+/\D+")
INDEX = _words(r"|x|v1|id|index|#|no\.?|nr\.?|unnamed: 0|\.\.\.1|edge[ _]?id")
PERIOD = _named("date|day|datum|tag|week|month|period|round|scenario|instance|batch|graph")
PAIR = _words(
    r"rows?,col(umn)?s?|col(umn)?s?,rows?|i,j|u,v|from,to|source,target|left,right|.*[ _]id,.*[ _]id"
)
"""Two headings, joined by a comma."""
TAIL, HEAD = (
    _words(rf"[#:]?(?:{words})(?:[ _]?(?:node|vertex|id))*")
    for words in ("source|src|from|tail|start", "target|dst|dest|destination|to|head|end")
)
COST, MEASURE, GAIN = _within(_COST), _within(_MEASURE), _within(_GAIN)
CHOICE = _words("choice|pref|wish|wunsch|wahl")
REMARK = _words("notes?|remarks?|comments?")
LATITUDE, LONGITUDE = _within("lat|latitude"), _within("lon|lng|long|longitude")
EAST, NORTH = _words(r"x|x[ _]?coord(inate)?|easting"), _words(r"y|y[ _]?coord(inate)?|northing")
CAPACITY = _words(r"capacity|capacities|kapazit(ä|ae)t|capacité|capacidad")
LIKE_CAPACITY = _within(rf"{CAPACITY.pattern}|cap|slots|max(imum)?[ _]?(?:{TASK.pattern})")
"""These may as well be a load in kilograms, or the name of a job."""
PIVOT_TITLE = _words("column labels|spaltenbeschriftungen")
SUMMARY = _words(
    r"(?:(?:grand|row|column) )?"
    r"(?:(?:.+ |sub-?)?totals?|sums?|summe|gesamt(?:ergebnis)?|average|avg\.?|mean|minimum|maximum)"
    rf"(?: (?:of )?(?:{_MEASURE}))?:?"
)


def names_party(heading: str) -> bool:
    return bool(DOER.fullmatch(heading) or TASK.fullmatch(heading))


def noun(heading: str) -> str:
    """What stands under a heading, for a sentence: "driver" for `Driver_ID`, and "" if it does not say."""
    word = re.sub(rf"(?=[ _-]){_SUFFIX}$", "", heading, flags=re.IGNORECASE).replace("_", " ")
    if len(word) < 4 and word != heading and not names_party(word):
        return heading  # The stem of `wo_no` is no word.
    says = word[:1].isalpha() and len(word) <= 24 and not ID.fullmatch(word) and len(word) > 2
    return (word[0].lower() + word[1:] if word[1:].islower() else word) if says else ""

"""Headings and labels that are known by name."""

import re
from collections.abc import Sequence

from engine.formats.reading import ColumnRole


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _nouns(nouns: str) -> re.Pattern[str]:
    """Match the nouns as in `driver`, `Drivers`, `driver_id` or `Driver name`."""
    return _words(rf"(?:{nouns})s?(?:{_SUFFIX})?")


def _within(words: str) -> re.Pattern[str]:
    """Match the words where they stand alone, as `cost` does in `travel_cost`."""
    return _words(rf"(?<![^\W_])(?:{words})(?![^\W_])")


_SUFFIX = r"[ _-]?(?:id|name|no\.?|nr\.?|number|code|#)"
_COST = r"costs?|kosten|co[uû]ts?"
_GAIN = r"profits?|revenues?|benefits?|rewards?|utility|gewinn|scores?|values?|bids?|affinity|similarity"
_PRICE = r"(?-i:(?<! )Prices?|prices?|PRICES?)|preis"
"""After a first name, Price is a person."""
_MEASURE = rf"{_COST}|{_GAIN}|{_PRICE}|weights?|dist(?:ances?)?|times?|durations?|km|miles|minutes|eta|fares?"
_ORDINALS = "first|erst|premi", "second|zweit|deuxi", "third|dritt|troisi", "fourth|viert", "fifth|fünft"

WORKER = _nouns(
    "driver|courier|worker|agent|person|employee|staff|technician|vehicle|truck|van|machine"
    "|fahrer|fahrzeug|mitarbeiter|chauffeur"
)
TASK = _nouns("job|task|order|stop|route|trip|shift|customer|delivery|auftrag|tour")
ENTITY = _nouns(
    "room|team|crew|group|student|pupil|reviewer|paper|project|teacher|tutor|nurse|patient|site|depot|store"
    "|unit|line|bay|dock|gate|floor|zone|station|desk|badge|item|part|ticket|parcel|user|raum|zimmer|salle|[ée]quipe"
)
"""Things that are often numbered. Unlike a worker or a task, they are never taken for ids unasked."""
ID = _words(
    r"id|name|label|row labels|index|row|from|#|no\.?|nr\.?|number|code|unnamed: 0|.*\\.*|\D+/\D+"
    r"|.*(?:[ _-](?:id|name|no\.?|nr\.?|number|code|#)|nummer|(?-i:[a-z]I[Dd]))"
)
INDEX = _words(r"|id|index|#|no\.?|nr\.?|unnamed: 0|\.\.\.1|edge[ _]?id|[fo]id|objectid")
REMARK = _words("notes?|remarks?|comments?|e-?mail(?: address)?|timestamp|bemerkung(?:en)?")
PERIOD = _nouns("date|day|datum|tag|week|month|period|round|scenario|instance|batch|graph")
_SIDES = _words("row,col(?:umn)?|i,j|u,v|from,to|source,target|left,right")
EDGE_HEADER = _words(
    "u,v|i,j|v1,v2|left,right|origin,dest(?:ination)?|sender,receiver|parent,child|ego,alter|bait,prey|citing,cited"
    "|caller,callee|follower,followee|(?:user|person),friend|quelle,ziel|von,nach|origen,destino"
    r"|([a-z]{4,}[ _]?)(?:1,\1(?:2)|a,\1b)"
)
"""Unlike `source,target`, these do not show that a table is a graph."""
_END = r"[#:]?(?:{})(?:[ _]?(?:node|vertex|id))*|(?:node|vertex|id|user|person|protein|gene)[ _]?[{}]"
_TAIL = _words(_END.format("source|src|from|tail|start", "1a"))
_HEAD = _words(_END.format("target|dst|dest|destination|to|head|end", "2b"))
COST, MEASURE, GAIN = _within(_COST), _within(_MEASURE), _within(_GAIN)
_CHOICE = r"choice|choix|pref(?:erence)?|wish|wunsch|wahl|opci[oó]n|希望|志愿|v(?:œ|oe)u|\brank|priority"
_RANK = _words(
    rf"(?:{_CHOICE})(?:\W|_|no|nr)*([0-9]{{1,2}})(?![0-9])|(?<![0-9])([0-9]{{1,2}})\.? ?(?:{_CHOICE})"
)
_AXES: tuple[dict[ColumnRole, re.Pattern[str]], ...] = (
    {
        "lat": _within("lat|latitude?|breitengrad|широта"),
        "lon": _within("lon|lng|long|longitude?|längengrad|долгота"),
    },
    {"x": _words("^(?:x|x[ _]?coord(inate)?|easting)$"), "y": _words("^(?:y|y[ _]?coord(inate)?|northing)$")},
)
CAPACITY = _words(r"capacity|capacities|kapazit(?:ä|ae)t|capacité|capacidad")
LIMIT = _within(
    rf"{CAPACITY.pattern}|cap|slots|seats|places|spots|pl(?:ä|ae)tze|limit|quota|(?:work)?load|supply|angebot"
    "|[ck]ontingent|allowance|bandwidth|vacancies|openings|positions|beds|anzahl|capaciteit|capacità|cupos?|plazas"
    r"|avail(?:able|ability)?\.?|maximum.+|.+[ _]max|max\.?[ _]?(?:(?-i:[a-z#][a-z]{3,})|.*s|.*load)"
)
"""These may be a capacity, but also a load in kilograms or the name of a job. `Max Weber` is a person."""
DEMAND = _within(
    r"demands?|need(?:s|ed)?|required?|requirements?|bedarf|nachfrage|demande|demanda|quantity|qty|headcount"
    r"|min(?:imum)?\.?[ _](?:(?-i:[a-z]+)|.*s|staff|load)"
)
ATTRIBUTE = _within(
    rf"{_MEASURE}|priority|rank|age|year|grade|level|rate|wage|salary|hours|budget|size|experience"
    "|seniority|rating|phone|zip|postcode|class|form|homeroom|gpa|target|deadline|volume|share|difference"
    r"|degree|sd|std|stdev|deviation|variance|range|(?-i:^n$)"
)
"""Numbers that describe the rows or the columns of a matrix. Such a label hardly names one to be matched."""
PIVOT_TITLE = _words("column labels|spaltenbeschriftungen")
SUMMARY = _words(
    r"(?:(?:grand|row|column|col)[ _])?"
    r"(?:(?:.+[ _]|sub-?)?totals?|(?:total|sum|average|avg)[ _(].*|tota(?:al|le)|sums?|summ[ae]|somme|count"
    r"|gesamt(?:ergebnis|summe)?|σ|∑|итого|合[计計]|all|overall|average|avg\.?|mean|median|mittelwert"
    rf"|durchschnitt|moyenne|edges|[257][05]%|minimum|maximum)(?:[ _](?:of )?(?:{_MEASURE}))?:?"
)
_MISSING = (
    r"NA|na|N/A|n/a|n.a.|#N/A|<NA>|NaN|nan|NULL|null|Null|\N|None|none|NONE|nil|-|–|?|.|-1|(blank)|#VALUE!"
    "|--|(none)|no choice|No choice|Any|#REF!|unknown|Unknown|missing|Missing|TBD|tbd"
    "|No preference|no preference"
)
MISSING = frozenset(_MISSING.split("|"))
"""What exports write for a missing name. Letter case matters, since Nan and Na are names."""


def names_side(heading: str) -> bool:
    """Return whether the heading names one side of a matching, such as `driver` or `job_id`."""
    return bool(WORKER.fullmatch(heading) or TASK.fullmatch(heading))


def are_sides(one: str, other: str) -> bool:
    """Return whether two headings name the sides of a list of pairs, as `driver` and `job` do."""
    return bool((WORKER.fullmatch(one) and TASK.fullmatch(other)) or _SIDES.fullmatch(f"{one},{other}"))


def edge_ends(header: list[str]) -> tuple[int, int] | None:
    """Return the columns that a header such as `source, target` gives to the ends of an edge."""
    tails, heads = ([i for i, cell in enumerate(header) if end.fullmatch(cell)] for end in (_TAIL, _HEAD))
    return (min(*tails, *heads), max(*tails, *heads)) if len(tails) == len(heads) == 1 else None


def coordinates(header: list[str]) -> dict[int, ColumnRole]:
    """Return the columns of x and y, or of latitude and longitude, if the header names just one of each."""
    for axes in _AXES:
        found = {i: role for i, cell in enumerate(header[:50]) for role in axes if axes[role].search(cell)}
        if sorted(found.values()) == sorted(axes):
            return found
    return {}


def names_ids(heading: str) -> bool:
    """Return whether the cells under this heading are names or ids, even if they are numbers."""
    return bool(ID.fullmatch(heading)) or names_side(heading)


def is_constraint(label: str) -> bool:
    """Return whether a heading or a label suggests a capacity or a demand."""
    return bool(LIMIT.search(label) or DEMAND.search(label))


def is_attribute(label: str, others: Sequence[str]) -> bool:
    """Return whether a label has a word such as `age` or `size` that none of the others has."""
    is_title = len(label.split()) > 3  # That of a paper may have any word.
    words = set() if is_title else {word.lower() for word in ATTRIBUTE.findall(label)}
    return bool(words) and words.isdisjoint(ATTRIBUTE.findall("\n".join(others).lower()))


def rank_in(text: str) -> int | None:
    """Return the rank in a phrase such as `Choice 3`, `2nd choice` or `Erstwunsch`, or None."""
    if not re.search(f"{_CHOICE}|^[0-9]+(?:st|nd|rd|th)$", text, re.IGNORECASE):
        return None
    for rank, word in enumerate(_ORDINALS, 1):
        if re.search(rf"(?<![^\W_])(?:{word})", text, re.IGNORECASE):
            return rank
    found = re.search("([0-9]{1,3})(?:st|nd|rd|th)", text) or _RANK.search(text)
    return int(found[found.lastindex or 1]) if found else None


def noun(heading: str) -> str:
    """Return the word for what stands under a heading: "driver" for `Driver_ID`, and "" if it has none."""
    word = re.sub(rf"(?=[ _-]){_SUFFIX}$", "", heading, flags=re.IGNORECASE).replace("_", " ")
    if len(word) < 4 and word != heading and not names_side(word):
        return heading  # The stem of `wo_no` is no word.
    is_word = word[:1].isalpha() and 2 < len(word) <= 24 and not ID.fullmatch(word)
    return (word[0].lower() + word[1:] if word[1:].islower() else word) if is_word else ""

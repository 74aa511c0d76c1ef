"""The file and folder names in each LMS's bulk download."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from foldlab.intake.attempt import Attempt, Children, time_from
from foldlab.intake.files import File, Refused, printable

Found = dict[str, Attempt]  # by the name of the file or folder

_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<name>[^ ]*?)_)??(?P<late>LATE_|late_)?"
    r"(?P<id>(?<=_)[1-9]\d*|anon_[A-Za-z0-9]{5})_)"
    r"(?:(?P<attachment>[1-9]\d{0,17})_.+|(?:text|link)\.html)"
)
_DATE = re.compile(r"20\d\d_1[012]_[0-3]\d(?!\d)")  # as in lab_2025_10_10.ipynb, or an Otter zip
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?P<rest>_.*)?")
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)(?P<rest>[_.].*)?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<day>[^-]*?\d{4}),? "
    r"(?P<hour>\d{1,2})[_:.]?(?P<minute>\d\d)(?P<half> ?[AP]M)?.*"
)
_EXCHANGE = re.compile(
    r"(?P<id>[^+]+)\+(?P<assignment>[^+]+)\+(?P<time>\d{4}-\d\d-\d\d[^+]*)(?:\+.*)?"
)


def named_attempts(children: Children, nested: bool) -> Found:
    """The entries of one folder that an LMS named."""
    schemes: list[Callable[[Children], Found]] = [_moodle, _blackboard, _brightspace, _exchange]
    matches = [*(scheme(children) for scheme in schemes), _canvas(children, nested)]
    found: Found = {}
    # Students choose the end of each name, and could make it fit another scheme as well.
    for scheme_matches in sorted(matches, key=len, reverse=True):
        found = scheme_matches | found
    return found


def _canvas(children: Children, nested: bool) -> Found:
    found: Found = {}
    for entry, files in children.items():
        match = _CANVAS.fullmatch(entry)
        if match and not _DATE.match(entry, match.start("id")):
            attachment = match["attachment"]
            found[entry] = Attempt(
                match["id"],
                tuple(files),
                name=match["name"] or "",
                lms="canvas",
                lms_prefix=f"{match['prefix']}{attachment}_" if attachment else "",
                flagged_late=bool(match["late"]),
                serial=int(attachment) if attachment else None,
            )
    # The pattern is loose: ann_1_2_final.ipynb and bob_1_2_final.ipynb are not both user 1's.
    names: dict[str, set[str]] = {}
    for attempt in found.values():
        names.setdefault(attempt.student, set()).add(attempt.name)
    if nested and len(names) == 1 and all((each.serial or 0) < 100 for each in found.values()):
        return {}
    return {entry: each for entry, each in found.items() if len(names[each.student]) == 1}


def _moodle(children: Children) -> Found:
    found: Found = {}
    for entry, files in children.items():
        if match := _MOODLE.fullmatch(entry):
            # Before Moodle 4.1 a folder's name ends in "_"; a flat download has no folders.
            ending = {None: "/", "_": "_/"}.get(match["rest"], "_")
            prefix = f"{match['name']}_{match['id']}_assignsubmission_file{ending}"
            found[entry] = Attempt(match["id"], tuple(files), match["name"], "moodle", prefix)
    return found


@dataclass(frozen=True)
class _Receipt:
    name: str
    user: str


def _blackboard(children: Children) -> Found:
    matches = {entry: match for entry in children if (match := _BLACKBOARD.fullmatch(entry))}
    receipts = {
        match["owner"]: receipt
        for entry, match in matches.items()
        if match["rest"] == ".txt" and (receipt := _receipt(children[entry][0], match["owner"]))
    }
    # Both the assignment and the user may hold "_". Without a receipt, only the user varies.
    shared = os.path.commonprefix([match["owner"] for match in matches.values()])  # noqa: RUF071
    found: Found = {}
    for entry, match in matches.items():
        user = match["owner"][shared.rfind("_") + 1 :]
        receipt = receipts.get(match["owner"], _Receipt("", user))
        submitted = time_from(f"{match['day']} {match['time'].replace('-', ':')}")
        files = () if match["rest"] == ".txt" else tuple(children[entry])
        found[entry] = Attempt(receipt.user, files, receipt.name, "blackboard", submitted=submitted)
    return found


def _receipt(file: File, owner: str) -> _Receipt | None:
    try:
        text = file.head().decode("utf-8-sig", errors="replace")
    except Refused:
        return None
    match = re.match(r"[^:\n]+: *(.*) \(([^()\n]+)\)", text)  # Name: Ada Lovelace (alovelace)
    if match and owner.endswith(f"_{match[2]}"):
        return _Receipt(printable(match[1]), match[2])
    return None


def _brightspace(children: Children) -> Found:
    found: Found = {}
    for entry, files in children.items():
        if match := _BRIGHTSPACE.fullmatch(entry):
            time = f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}"
            attempt = Attempt(match["id"], tuple(files), match["name"], "brightspace")
            found[entry] = replace(attempt, submitted=time_from(time))
    return found


def _exchange(children: Children) -> Found:
    return {
        entry: Attempt(
            match["id"],
            tuple(files),
            lms="nbgrader",
            submitted=time_from(match["time"]),
            assignment=match["assignment"],
        )
        for entry, files in children.items()
        if (match := _EXCHANGE.fullmatch(entry))
    }

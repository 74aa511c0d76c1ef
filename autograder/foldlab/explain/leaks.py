"""A review of an analysis, as text and as HTML, for a notebook and for the staff's pages alike."""

import math
from collections import Counter

from foldlab.explain.canvas import MARGIN, NARROW, label, path, sheet
from foldlab.explain.markup import RULE, badge_html, picture_html, prose_html
from foldlab.explain.words import AMBER, BLUE, GREEN, GREY, RED, Badge, count
from foldlab.leaks import Finding, Place, Review
from foldlab.text import printable

STATUSES = {
    "clean": Badge("✓", "clean", GREEN),
    "leaks": Badge("✗", "leaks", RED),
    "unknown": Badge("?", "unknown", BLUE),
}
WEIGHTS = {
    "high": Badge("▲", "may decide the score", RED),
    "medium": Badge("◆", "may matter", AMBER),
    "low": Badge("▽", "rarely matters", GREY),
}
LIMITS = (
    "A review cannot see the same person on both sides of a split, a feature that is only known "
    "after the outcome, or choices that left no code behind. It is advice, and changes no grade."
)
_WIDE, _LABELS, _STRIP = 620, 126, 26


def headline(review: Review) -> str:
    if review.findings:
        return f"Found {count(len(review.findings), 'leak')}."
    if review.doubts:
        return "The analysis could not be reviewed in full, so it may or may not leak."
    return f"No leak was found behind the scores of {count(len(review.scores), 'line')}."


def review_text(review: Review) -> str:
    lines = [f"{STATUSES[review.status].sign} {review.status}: {headline(review)}"]
    for finding in review.findings:
        lines += ["", f"{finding.kind}: {finding.title} ({WEIGHTS[finding.weight].word})"]
        lines += [f"  {name}: {text}" for name, text in (*_places(finding), *_advice(finding))]
    lines += [f"Not known: {doubt}" for doubt in review.doubts]
    return printable("\n".join(lines + [f"Note: {note}" for note in review.notes]))


def review_html(review: Review) -> str:
    parts = [f"{badge_html(STATUSES[review.status])} <strong>{headline(review)}</strong>"]
    parts += map(_finding_html, review.findings)
    parts += [_entry("Not known", doubt) for doubt in review.doubts]
    parts += [_entry("Note", note) for note in review.notes]
    if review.status == "clean":
        parts += [_entry("Score", _quoted(place)) for place in review.scores[:12]]
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:780px;line-height:1.5;'
        f'overflow-wrap:anywhere">{"".join(parts)}</div>'
    )


def _finding_html(finding: Finding) -> str:
    return (
        f'<div style="margin-top:12px;padding-top:12px;border-top:{RULE}">'
        f"<strong>{finding.title}</strong> ({finding.kind}) {badge_html(WEIGHTS[finding.weight])}"
        + "".join(_entry(*pair) for pair in _places(finding))
        + picture_html(svg(finding), svg(finding, NARROW), _description(finding))
        + "".join(_entry(*pair) for pair in _advice(finding))
        + "</div>"
    )


def _places(finding: Finding) -> list[tuple[str, str]]:
    score = _quoted(finding.score)
    if math.isfinite(finding.value):
        score += f", which gave {finding.value:.3g}"
    if others := finding.other_scores:
        score += f". Also {'; '.join(map(str, others[:4]))}{', and more' * (len(others) > 4)}"
    return [
        ("Enters at", _quoted(finding.place)),
        ("Taints", score),
        ("Evidence", finding.evidence),
    ]


def _advice(finding: Finding) -> list[tuple[str, str]]:
    return [("How much", finding.matter), ("Repair", finding.repair)]


def _quoted(place: Place) -> str:
    code = place.code.replace("`", "'")
    return f"{place}: `{code}`" if code else str(place)


def _entry(name: str, text: str) -> str:
    return f'<div style="margin:6px 0"><strong>{name}:</strong> {prose_html(text)}</div>'


def svg(finding: Finding, width: int = _WIDE) -> str:
    return _candidates(finding, width) if finding.candidates else _strips(finding, width)


def _description(finding: Finding) -> str:
    if values := finding.candidates:
        return (
            f"The scores of {len(values)} candidates, from {min(values):.3g} to {max(values):.3g}."
        )
    return " ".join(f"{strip.label}: {count(strip.count, 'row')}." for strip in finding.strips)


def _strips(finding: Finding, width: int) -> str:
    left, shapes = MARGIN + _LABELS, []
    for number, strip in enumerate(finding.strips):
        top, step = MARGIN + number * _STRIP, (width - MARGIN - left) / len(strip.used)
        shapes.append(label(MARGIN, top + 14, f"{strip.label}: {strip.count:,}"))
        shapes.append(path(f"M{left} {top + 10}H{width - MARGIN}", stroke="rule"))
        for colour, shares in (("pale", strip.used), ("fault", strip.at_fault)):
            bins = (place for place, share in enumerate(shares) if share > max(shares) / 2)
            steps = "".join(
                f"M{left + at * step:.2f} {top}h{step:.2f}v20h-{step:.2f}z" for at in bins
            )
            shapes.append(path(steps, fill=colour))
    bottom = MARGIN + len(finding.strips) * _STRIP
    shapes.append(path(f"M{MARGIN} {bottom + 2}h12v12h-12z", fill="fault"))
    shapes.append(label(MARGIN + 18, bottom + 12, "Scored rows that were also used in another way"))
    return sheet(width, bottom + 26, shapes)


def _candidates(finding: Finding, width: int) -> str:
    """A dot for each candidate's score, stacked where they are alike."""
    value, values = finding.value, finding.candidates
    low, high = min(values), max(values)
    left, right, floor = 2 * MARGIN + 8, width - 2 * MARGIN - 8, 92

    def across(score: float) -> float:
        return left + (right - left) * ((score - low) / (high - low) if high > low else 0.5)

    stacks = Counter(round(across(each) / 9) * 9 for each in values)
    gap = min(9, 48 / max(stacks.values()))
    shapes = [path(f"M{left - 8} {floor}H{right + 8}", stroke="rule")]
    shapes += [
        path(f"M{x - 4} {floor - 6 - level * gap:.1f}a4 4 0 1 0 8 0a4 4 0 1 0-8 0", fill="strong")
        for x, height in stacks.items()
        for level in range(height)
    ]
    shapes += [label(across(each), floor + 16, f"{each:.3g}", "middle") for each in {low, high}]
    shapes.append(
        label(width / 2, floor + 16, "each dot is a candidate's score", "middle") * (high > low)
    )
    if low <= value <= high:
        x = round(across(value) / 9) * 9
        shapes.append(path(f"M{x} 28V{floor}", stroke="fault", more="stroke-width:2"))
        shapes.append(label(x, 22, f"reported: {value:.3g}", "end" if x > width / 2 else "start"))
    return sheet(width, floor + 28, shapes)

"""Feedback as HTML that survives JupyterLab's sanitiser and reads well in any theme.

An untrusted notebook loses <style>, <svg> and classes, so styles are inline and pictures are <img>.
Text keeps the page's own colour, and every tint is translucent.
"""

from base64 import b64encode
from functools import partial
from html import escape

from foldlab.explain import estimates, rows
from foldlab.explain.outline import Finding, Outline, outline
from foldlab.explain.words import Badge, SpanKind, spans
from foldlab.results import Figure, QuestionResult, RowDiagram
from foldlab.text import printable

TINT = "background-color:rgba(128,128,128,0.13)"
RULE = "1px solid rgba(128,128,128,0.3)"


def question_html(result: QuestionResult, hidden_points: float = 0.0) -> str:
    told = outline(result, hidden_points)
    return (
        f'<div style="max-width:780px;margin:4px 0;padding:6px 14px;line-height:1.5;'
        f'border-left:4px solid {told.badge.colour}">'
        f'<div style="margin:2px 0 6px 0">{badge_html(told.badge)} '
        f"<strong>{_text(result.name)}</strong>{' · ' if told.score else ''}{told.score}</div>"
        f"{findings_html(told)}</div>"
    )


def findings_html(told: Outline) -> str:
    """Everything below the headline: the first cause in full, then the other checks."""
    parts = [_paragraph(told.cause, f"padding:6px 10px;border-radius:6px;{TINT}")]
    if told.lead:
        parts += [_lead(told.lead)]
    parts += [_row(finding) for finding in told.others]
    parts += [_paragraph(told.closing)]
    classes = "tex2jax_ignore mathjax_ignore"  # a student's dollar signs are no formula
    return f'<div class="{classes}" style="overflow-wrap:break-word">{"".join(parts)}</div>'


def badge_html(badge: Badge) -> str:
    return (
        f'<span style="background-color:{badge.colour};color:#ffffff;padding:1px 8px;'
        f'border-radius:10px;font-size:85%;font-weight:bold;white-space:nowrap">'
        f"{badge.sign} {badge.word}</span>"
    )


def prose_html(text: str) -> str:
    """Plain text in which `backticks` mark code. A span of several lines becomes a block."""
    return "".join(_span(kind, _text(span)) for kind, span in spans(text))


def figure_html(figure: Figure) -> str:
    if isinstance(figure, RowDiagram):
        draw, description = partial(rows.svg, figure), rows.description(figure)
    else:
        draw, description = partial(estimates.svg, figure), estimates.description(figure)
    return picture_html(draw(narrow=False), draw(narrow=True), description, figure.caption)


def picture_html(wide: str, narrow: str, description: str, caption: str = "") -> str:
    """A phone gets an SVG of its own, as the wide one's letters would shrink too far."""
    wide, narrow = (
        f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" for svg in (wide, narrow)
    )
    return (
        f'<div style="margin:8px 0"><picture><source media="(max-width:600px)" srcset="{narrow}">'
        f'<img alt="{_text(description)}" style="max-width:100%;height:auto" src="{wide}">'
        f"</picture>{_paragraph(caption, 'margin-top:0;font-size:90%')}</div>"
    )


def _lead(finding: Finding) -> str:
    heading = f"<strong>{prose_html(finding.diagnosis)}.</strong> " if finding.diagnosis else ""
    return _row_of(finding, _detail(finding, heading), aside="")


def _row(finding: Finding) -> str:
    detail = _detail(finding)
    if finding.folded and detail:
        summary = prose_html(finding.diagnosis or "What happened")
        fold = f'<details><summary style="cursor:pointer">{summary}</summary>{detail}</details>'
        return _row_of(finding, fold, aside="")
    return _row_of(finding, detail, aside=finding.diagnosis)


def _row_of(finding: Finding, detail: str, aside: str) -> str:
    points = f'<span style="float:right;margin-left:12px;font-size:90%">{finding.points}</span>'
    remark = f" <em>({prose_html(aside)})</em>" if aside else ""
    return (
        f'<div style="padding:6px 0;border-top:{RULE}">{points if finding.points else ""}'
        f"{badge_html(finding.badge)} {prose_html(finding.heading)}{remark}{detail}</div>"
    )


def _detail(finding: Finding, heading: str = "") -> str:
    said = heading + prose_html(finding.message)
    hint_style = f"padding:6px 10px;border-radius:6px;font-weight:bold;{TINT}"
    return (
        (f'<div style="margin:6px 0">{said}</div>' if said else "")
        + "".join(figure_html(figure) for figure in finding.figures)
        + _paragraph(finding.hint, hint_style)
    )


def _paragraph(text: str, style: str = "") -> str:
    return f'<div style="margin:6px 0;{style}">{prose_html(text)}</div>' if text else ""


def _span(kind: SpanKind, html: str) -> str:
    if kind == "block":
        style = f"margin:6px 0;padding:8px 10px;border-radius:6px;white-space:pre-wrap;{TINT}"
        return f'<pre style="{style}">{html}</pre>'
    if kind == "code":
        return f'<code style="padding:1px 4px;border-radius:4px;{TINT}">{html}</code>'
    return html.replace("\n", "<br>")


def _text(text: str) -> str:
    return escape(printable(text))

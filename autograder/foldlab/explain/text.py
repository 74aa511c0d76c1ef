"""Feedback as plain text, for terminals and for graders that show no HTML."""

from textwrap import indent

from foldlab.explain import estimates, rows
from foldlab.explain.outline import Finding, outline
from foldlab.explain.words import spans
from foldlab.results import Figure, QuestionResult, RowDiagram
from foldlab.text import printable


def question_text(result: QuestionResult, hidden_points: float = 0.0) -> str:
    told = outline(result, hidden_points)
    headline = f"{told.badge.sign} {result.name}: {told.badge.word}"
    blocks = [f"{headline}, {told.score}" if told.score else headline, told.cause]
    if told.lead:
        blocks.append(_line(told.lead, aside="") + _detail(told.lead, told.lead.diagnosis))
    blocks.append("\n".join(_other(finding) for finding in told.others).rstrip())
    blocks.append(told.closing)
    return printable("\n\n".join(block.rstrip() for block in blocks if block))


def _other(finding: Finding) -> str:
    line = _line(finding, aside=finding.diagnosis)
    if finding.folded:  # text cannot fold, so a later problem keeps only its message
        return line + (f"\n{indent(_prose(finding.message), '    ')}" if finding.message else "")
    return line + _detail(finding)


def _line(finding: Finding, aside: str) -> str:
    remarks = "; ".join(remark for remark in (finding.points, aside) if remark)
    stop = ":" if finding.heading == finding.title else "."
    line = f"{finding.badge.sign} {finding.badge.word}{stop} {finding.heading}"
    return f"{line} ({remarks})" if remarks else line


def _detail(finding: Finding, heading: str = "") -> str:
    said = f"{heading}. {_prose(finding.message)}" if heading else _prose(finding.message)
    blocks = [said.strip(), *map(_figure, finding.figures), finding.hint]
    body = "\n\n".join(block for block in blocks if block)
    return f"\n{indent(body, '    ')}\n" if body else ""


def _figure(figure: Figure) -> str:
    drawing = rows.text(figure) if isinstance(figure, RowDiagram) else estimates.text(figure)
    return f"{drawing}\n{figure.caption}".rstrip()


def _prose(text: str) -> str:
    """Code of several lines stands alone and without its backticks, ready to be copied."""
    forms = {"prose": "{}", "code": "`{}`", "block": "\n{}\n"}
    return "".join(forms[kind].format(span) for kind, span in spans(text)).strip("\n")

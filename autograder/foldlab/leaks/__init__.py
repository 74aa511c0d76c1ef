"""Finds leaks in any analysis, by running it and seeing what the scored rows influence.

`watching/` runs the analysis in a process of its own, and reports `evidence`. The verdicts are
made here, by `overlap`, `choices` and `steps`. Start at `reviewing`.
"""

from foldlab.leaks.evidence import Place
from foldlab.leaks.findings import Finding, Review, Scoring
from foldlab.leaks.reviewing import SECONDS, review_analysis

__all__ = ["SECONDS", "Finding", "Place", "Review", "Scoring", "review_analysis"]

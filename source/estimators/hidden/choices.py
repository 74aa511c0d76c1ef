"""The keys of the multiple-choice questions."""

from foldlab.checks import choice

KEYS = [
    choice(
        "choice_overfitting",
        answer="c",
        hint="Follow each curve from left to right. Where is each one lowest?",
    ),
    choice(
        "choice_holdout",
        answer="a",
        hint="As the holdout shrinks, how do the gap (left) and the spread (right) change?",
    ),
    choice(
        "choice_cv_target",
        answer="d",
        hint="How many rows does each fold's model train on? Does the cloud follow the diagonal?",
    ),
    choice(
        "choice_folds",
        answer="b",
        hint="From K = 10 to K = 50, which of the three panels changes much?",
    ),
]

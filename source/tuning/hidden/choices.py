"""The keys of the multiple-choice questions."""

from foldlab.checks import choice

KEYS = [
    choice(
        "choice_best_of_many",
        answer="c",
        hint="Is the score too low when only one candidate is tried? What changes with more?",
    ),
    choice(
        "choice_nested",
        answer="a",
        hint="What is it that each outer fold tests: one fitted model, or a way of getting one?",
    ),
    choice(
        "choice_optimism",
        answer="b",
        hint="Only six of the columns matter. What does the curve do from 10 columns to 40?",
    ),
    choice(
        "choice_repeats",
        answer="d",
        hint="As J grows, what happens to s²/J, and do the repeats bring any new rows?",
    ),
    choice(
        "choice_coverage",
        answer="b",
        hint="Are the misses above the line, below it or both? What does s/√K assume of the folds?",
    ),
]

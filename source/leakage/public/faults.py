"""The mistakes that are particular to this lab."""

from foldlab.checks import Mistake

STEP_FITTED_ONCE = Mistake(
    "step_fitted_once",
    "Step fitted once for all folds",
    "Which rows does the step learn from, and is each of them a training row in every fold?",
)
STEP_SAW_VALIDATION = Mistake(
    "step_saw_validation",
    "Part of the step sees validation rows",
    "Go through every number that the step computes: which rows go into each?",
)
STEP_REFITTED = Mistake(
    "step_refitted",
    "Validation rows prepared differently",
    "If one new row arrived after the model was fitted, how would you prepare it?",
)
STEP_DROPPED = Mistake(
    "step_dropped",
    "Step removed",
    "Without the step, are you still estimating the risk of the analyst's method?",
)
WRONG_STEP = Mistake(
    "wrong_step",
    "Another step",
    "On any data, does your step compute what the broken one did, only from other rows?",
)
WRONG_FEATURE_COUNT = Mistake(
    "wrong_feature_count",
    "Wrong number of columns",
    "Where does the number of columns come from: the arguments, or the notebook's example?",
)
UNSEEN_CATEGORY = Mistake(
    "unseen_category",
    "Unseen category mishandled",
    "What does the question ask for when no training row has a row's category?",
)
GROUPED_BY_CATEGORY = Mistake(
    "grouped_by_category",
    "Folds cut by category",
    "Will the model's new rows all come from categories that it has never seen?",
)
COPIES_SPLIT = Mistake(
    "copies_split",
    "Copies on both sides",
    "How does your code find all of a record's copies, however many and wherever they are?",
)
RECORDS_MERGED = Mistake(
    "records_merged",
    "Different records taken for copies",
    "What exactly must two rows share before your code calls them copies?",
)
FOLDS_FOLLOW_LABELS = Mistake(
    "folds_follow_labels",
    "Folds follow the labels",
    "What decides which fold a row lands in, and what else does that say about the row?",
)

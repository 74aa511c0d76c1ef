"""Mistakes that any lab may meet. A lab defines its own beside its checks."""

from foldlab.results import Mistake

# The code gave no value.
ERROR = Mistake("error", "Raised an error", "Does the same call fail in a new cell, and why?")
UNDEFINED = Mistake(
    "undefined", "Never defined", "Does the cell that defines it run, with exactly this name?"
)
UNFINISHED = Mistake(
    "unfinished",
    "Starter code left in",
    "Is there a `raise NotImplementedError()` that your code should have replaced?",
)
TOO_SLOW = Mistake("too_slow", "Did not finish", "What makes each of your loops end?")
TOO_LARGE = Mistake(
    "too_large", "Used too much memory", "What grows on each pass, and what stops it growing?"
)
CRASH = Mistake("crash", "Stopped Python", "Does anything in it end or crash the interpreter?")

# The value has the wrong form.
NO_RETURN = Mistake("no_return", "Nothing returned", "Does every path end in a `return`?")
WRONG_TYPE = Mistake(
    "wrong_type", "Wrong kind of value", "What does the question say that it should be?"
)
NOT_FINITE = Mistake(
    "not_finite", "Not a finite number", "Where could a log of 0 or a mean of nothing come in?"
)

# The value is not the expected one.
WRONG_SHAPE = Mistake(
    "wrong_shape",
    "Wrong shape",
    "Print the shape after each step. Where does it first surprise you?",
)
TRANSPOSED = Mistake("transposed", "Transposed", "What should one row of the result stand for?")
WRONG_SIGN = Mistake("wrong_sign", "Wrong sign", "In each subtraction, which term comes first?")
WRONG_SCALE = Mistake(
    "wrong_scale",
    "Wrong scale",
    "Which constant do you multiply or divide by, and which should you?",
)
WRONG_OFFSET = Mistake(
    "wrong_offset", "Shifted by a constant", "Is a term missing, or does a count start off by one?"
)
WRONG_ORDER = Mistake("wrong_order", "Wrong order", "Which order does the question ask for?")
WRONG_COLUMNS = Mistake(
    "wrong_columns", "Wrong columns", "Which columns does the question ask for, spelt how?"
)
WRONG_INDEX = Mistake("wrong_index", "Wrong index", "What should label the rows of the result?")
WRONG_KEYS = Mistake("wrong_keys", "Wrong keys", "Which keys does the question ask for, spelt how?")
ONLY_THE_EXAMPLES = Mistake(
    "only_the_examples", "Right only on the examples", "How do the arguments reach your result?"
)

# The code broke a rule of the question.
ARGUMENT_CHANGED = Mistake(
    "argument_changed",
    "Changed an argument",
    "Which line, such as a `-=` or an assignment to a column, writes into the caller's data?",
)
LIBRARY_USED = Mistake(
    "library_used", "Used the library's version", "How would you compute this step by hand?"
)
NO_EXCEPTION = Mistake(
    "no_exception", "Bad input accepted", "Which arguments does the question say to refuse?"
)
WRONG_EXCEPTION = Mistake(
    "wrong_exception", "Another exception", "Do you test the arguments before you use them?"
)

# The rows were used wrongly.
MODEL_UNUSED = Mistake(
    "model_unused",
    "The given model is unused",
    "Which model does your function fit: the argument, or one from elsewhere?",
)
OTHER_DATA = Mistake(
    "other_data",
    "Not the given rows",
    "Does the model get rows of the argument `X` as they are, or something else?",
)
LABELS_MISMATCHED = Mistake(
    "labels_mismatched",
    "Rows parted from their labels",
    "Are `X` and `y` shuffled and cut with the same indices?",
)
FITTED_ON_ALL_ROWS = Mistake(
    "fitted_on_all_rows",
    "Fitted on all rows",
    "Which rows may a model see before it is scored on the others?",
)
SCORED_TRAINING_ROWS = Mistake(
    "scored_training_rows",
    "Scored on training rows",
    "What do rows that the model has already seen tell you about new ones?",
)
ROWS_DROPPED = Mistake(
    "rows_dropped",
    "Rows dropped",
    "Where does each row end up, also when the rows do not divide evenly?",
)
ROWS_SCORED_TWICE = Mistake(
    "rows_scored_twice", "Rows scored twice", "What keeps one row from landing in two folds?"
)
PARTS_SWAPPED = Mistake(
    "parts_swapped",
    "Training and validation rows swapped",
    "Which part of each pair is the training rows, and which part should be the larger?",
)
TRAINING_ROWS_MISSING = Mistake(
    "training_rows_missing",
    "Trained on too few rows",
    "Which rows should a model train on, once its validation rows are set aside?",
)
TRAINING_ROWS_REPEATED = Mistake(
    "training_rows_repeated",
    "Training rows repeated",
    "Do you draw the rows with replacement, or without?",
)
WRONG_FOLD_COUNT = Mistake(
    "wrong_fold_count", "Wrong number of folds", "Where does the argument `k` enter your code?"
)
UNEVEN_FOLDS = Mistake(
    "uneven_folds", "Uneven folds", "How could the leftover rows be shared among the folds?"
)
NO_SHUFFLE = Mistake(
    "no_shuffle", "No shuffle", "What would each part hold if the file were sorted?"
)
SEED_IGNORED = Mistake(
    "seed_ignored",
    "Seed ignored",
    "Does all of your randomness come from the argument `seed`, also when it is 0?",
)
ONE_CLASS_FOLD = Mistake(
    "one_class_fold",
    "Fails on a one-class fold",
    "If a fold holds only one class, how does your loss know that there are two?",
)

# A step that prepares the columns was used wrongly.
STEP_FITTED_ONCE = Mistake(
    "step_fitted_once",
    "Preprocessing fitted once for all folds",
    "Which rows does your preprocessing learn from, and is each a training row in every fold?",
)
STEP_SAW_VALIDATION = Mistake(
    "step_saw_validation",
    "Validation rows leak into the preprocessing",
    "Go through every number that your preprocessing computes: which rows go into each?",
)
STEP_REFITTED = Mistake(
    "step_refitted",
    "Validation rows not prepared like the training rows",
    "If one new row arrived after the model was fitted, how would you prepare it?",
)
STEP_DROPPED = Mistake(
    "step_dropped",
    "Preprocessing removed",
    "Without it, are you still estimating the risk of the method that will be used?",
)
WRONG_STEP = Mistake(
    "wrong_step",
    "Columns not prepared as asked",
    "On a tiny example, does the model get the numbers that the question describes?",
)
WRONG_FEATURE_COUNT = Mistake(
    "wrong_feature_count",
    "Wrong number of columns",
    "Where does the number of columns come from: the arguments, or the notebook's example?",
)

# The right predictions were turned into the wrong number.
SIGN_FLIPPED = Mistake(
    "sign_flipped", "Sign flipped", "Is this a loss, where lower is better, or a score?"
)
HARD_LABELS = Mistake(
    "hard_labels", "Hard labels", "Should the result judge predicted classes, or probabilities?"
)
WRONG_COLUMN = Mistake(
    "wrong_column", "The other class's probability", "Which class does each column stand for?"
)
SWAPPED_ARGUMENTS = Mistake(
    "swapped_arguments",
    "Truth and prediction swapped",
    "Which of the loss's two arguments is the truth, and which the guess?",
)
WRONG_LOG_BASE = Mistake("wrong_log_base", "Wrong logarithm", "Which base does log loss use?")
WRONG_LOSS = Mistake("wrong_loss", "Another loss or score", "Which one does the question ask for?")
LAST_FOLD_ONLY = Mistake(
    "last_fold_only", "Last fold only", "What happens to a fold's result when the next one starts?"
)
FIRST_FOLD_ONLY = Mistake(
    "first_fold_only", "First fold only", "Is your `return` inside the loop or after it?"
)
SUM_FOR_MEAN = Mistake(
    "sum_for_mean", "Sum for mean", "Should the result grow when there is more to add up?"
)
WRONG_AVERAGE = Mistake(
    "wrong_average", "Wrong average", "How should the folds' results become one number?"
)
WEIGHTS_IGNORED = Mistake(
    "weights_ignored", "Weights ignored", "Where do the weights enter your result?"
)
WEIGHTS_NOT_NORMALISED = Mistake(
    "weights_not_normalised",
    "Not divided by the weights' sum",
    "Should your result change if every weight is doubled?",
)
ROUNDED = Mistake("rounded", "Rounded too far", "Could two close models still be told apart?")
WRONG_VALUE = Mistake(
    "wrong_value",
    "Wrong value",
    "On a tiny example, does each step match one done by hand?",
)

# The estimates miss the true risk.
TOO_OPTIMISTIC = Mistake(
    "too_optimistic", "Too optimistic", "What could the model know about the rows that judge it?"
)
TOO_PESSIMISTIC = Mistake(
    "too_pessimistic",
    "Too pessimistic",
    "How do the models that you score differ from the one whose risk you want?",
)
CONSTANT = Mistake(
    "constant", "The same for any data", "How do the model's predictions reach your result?"
)

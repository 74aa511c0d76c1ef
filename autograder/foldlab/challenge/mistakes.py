"""What can be wrong with an entry."""

from foldlab.results import Mistake

NOT_LIGHTGBM = Mistake(
    "not_lightgbm",
    "Not an LGBMClassifier",
    "How would you write your entry as one `LGBMClassifier(...)` with its parameters?",
)
SEARCH_UNFINISHED = Mistake(
    "search_unfinished",
    "The search chose no model",
    "Can you fit the search, run `check`, and paste the line that it prints as your answer?",
)
FILES_OR_HOSTS = Mistake(
    "files_or_hosts",
    "Names a file or a host",
    "The grader has the training set and one machine. What is your entry without this parameter?",
)
BAD_PARAMETER = Mistake(
    "bad_parameter",
    "A parameter that cannot be used",
    "What does LightGBM's list of parameters allow for this one?",
)
PAST_LIMIT = Mistake(
    "past_limit", "Past the size limit", "Does your CV say that a model this large is any better?"
)
UNTUNED = Mistake(
    "no_better_than_default",
    "No better than the default",
    "On the same folds, how does your model's CV loss compare with the default model's?",
)
PARTLY_TUNED = Mistake(
    "partly_tuned",
    "Part of the gap is left",
    "Was your best value of any parameter at the edge of the range that you tried?",
)

NOT_AN_INTERVAL = Mistake(
    "not_an_interval", "Not an interval", "Which two numbers are your interval's ends?"
)
REVERSED = Mistake("reversed", "The ends are swapped", "Which end comes first in `(low, high)`?")
NEGATED = Mistake(
    "sign_flipped",
    "Sign flipped",
    'A log loss is never negative. What does `scoring="neg_log_loss"` give you?',
)
NO_MODEL = Mistake(
    "no_valid_model",
    "No model to go with the interval",
    "The interval is about your model's loss. What does the check of the model say?",
)
TOO_WIDE = Mistake(
    "too_wide",
    "Too wide to say anything",
    "How large is the standard error of your CV loss, and how many of them make 90%?",
)
TOO_NARROW = Mistake(
    "too_narrow",
    "Narrower than the data allow",
    "How much do your folds' losses differ, and what did you divide their spread by?",
)
OPTIMISTIC = Mistake(
    "optimistic",
    "The interval is too low",
    "Is it centred on the log loss of this same model, on rows that it did not train on?",
)
PESSIMISTIC = Mistake(
    "pessimistic",
    "The interval is too high",
    "Is it centred on the CV log loss of the model that you entered, or on another number?",
)

from clinic import patients
from sklearn.impute import SimpleImputer

from foldlab.checks import (
    AUC,
    LOG_LOSS,
    Case,
    Mistake,
    Rows,
    cv_question,
    follow_rows,
    prepares_like,
    require,
    rules,
    step_inside_folds,
    traceable_rows,
)

imputed = cv_question(
    "imputed_cv_error",
    points=6,
    case=lambda n, k, rng: Case(Rows(*patients(n, rng, 0.1)), k=k, seed=0, identify=follow_rows),
    teaches=step_inside_folds,
    also=[rules.k_fold, prepares_like(SimpleImputer(strategy="median"))],
)

MEAN_AUC = AUC.averaged("folds", "folds_by_size")
auc = cv_question(
    "cv_auc",
    points=4,
    case=lambda n, k, rng: Case(traceable_rows(n, rng), k=k, seed=0, loss=MEAN_AUC),
    teaches=[rules.holds_out, rules.returns_the_loss],
    value=None,
)

NOT_A_BOOTSTRAP = Mistake("not_a_bootstrap", "Not a bootstrap", "Can a row be drawn twice?")


def draws_with_replacement(trial):
    """Each round trains on n rows drawn with replacement, and scores all the others."""
    for fold in trial.folds:
        drawn = len(set(fold.trained))
        happened = f"trained on {len(fold.trained)} rows ({drawn} different ones)"
        happened += f", where a bootstrap draws {trial.n}, with repeats"
        require(drawn < len(fold.trained) == trial.n, NOT_A_BOOTSTRAP, happened)
        require(drawn + len(fold.scored) >= trial.n, NOT_A_BOOTSTRAP, "left rows unscored")


def has_its_rounds(trial):
    """It makes as many rounds as it is asked for."""
    rules.has_k_folds(trial, trial.case["rounds"])


def bootstrap(n, k, rng):
    loss = LOG_LOSS.averaged("folds", "rows")
    return Case(traceable_rows(n, rng), rounds=k, seed=0, loss=loss, weights_as_counts=True)


oob = cv_question(
    "oob_error",
    points=6,
    case=bootstrap,
    teaches=[rules.holds_out, draws_with_replacement],
    also=has_its_rounds,
)

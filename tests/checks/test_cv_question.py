"""A declared question gives fair shares and true diagnoses, whatever its loss."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from foldlab.checks import (
    ACCURACY,
    AUC,
    LOG_LOSS,
    RMSE,
    Case,
    Outcome,
    Rows,
    Truth,
    cv_question,
    draw_seed,
    metric,
    rules,
    traceable_rows,
)
from foldlab.results import Status
from simulator import simulate, true_risk
from simulator.learners import QuadraticOdds
from support.in_process import marked, student_with

ANSWER = """
import numpy as np
from sklearn.base import clone
from sklearn.metrics import *
from sklearn.model_selection import KFold

def score(model, X, y, train, valid):
    m, X, y = clone(model).fit(X[train], y[train]), X[valid], y[valid]
    return {score}

def f(model, X, y, k, seed):
    scores = []
    for {pair} in KFold(k, shuffle=True, random_state={seed}).split(X):
        {aside}
        scores.append(score(model, X, y, train, {scored}))
    return {result}
"""
USUAL = {
    "score": "-np.log(m.predict_proba(X)[np.arange(len(y)), y]).mean()",
    "pair": "train, valid",
    "seed": "seed",
    "aside": "pass",
    "scored": "valid",
    "result": "np.mean(scores)",
}
CURVE = "print([score(model, X, y, train[:n], valid) for n in (9, 14)], model.fit(X, y).predict(X))"
MACRO_F1 = metric("macro F1", lambda y, c: f1_score(y, c, average="macro"), of_classes=True)
SCORES = {
    "log loss": (LOG_LOSS, 2, USUAL["score"]),
    "AUC": (AUC, 2, "roc_auc_score(y, m.predict_proba(X)[:, 1])"),
    "accuracy": (ACCURACY, 2, "m.score(X, y)"),
    "log loss of 3 classes": (LOG_LOSS, 3, "log_loss(y, m.predict_proba(X), labels=m.classes_)"),
    "accuracy of 4 classes": (ACCURACY, 4, "accuracy_score(y, m.predict(X))"),
    "macro F1": (MACRO_F1, 3, "f1_score(y, m.predict(X), average='macro')"),
    "RMSE": (RMSE, 0, "np.sqrt(mean_squared_error(y, m.predict(X)))"),
}


def question(loss=LOG_LOSS, classes=2, **others):
    def case(n, k, rng):
        data = traceable_rows(n, rng, classes=classes or 2)
        data = data if classes else Rows(data.X, rng.normal(size=n))
        return Case(data, k=k, seed=draw_seed(rng), loss=loss)

    return cv_question("f", points=20, case=case, teaches=rules.holds_out, **others)


def mark_with(declared, **changes):
    return marked(declared, ANSWER.format(**USUAL | changes))


@pytest.mark.parametrize("name", SCORES)
def test_any_loss_tells_a_print_from_a_score(name):
    loss, classes, score = SCORES[name]
    # The seed's rule reads five more calls in the same way, so two kinds of loss are enough.
    seeded = rules.seeded if name in ("log loss", "accuracy") else None
    declared = question(loss, classes, seeded=seeded)
    assert mark_with(declared, score=score, aside=CURVE).earned == 20
    honest_print = "print(score(model, X, y, train, valid))"
    leaky = mark_with(declared, score=score, aside=honest_print, scored="train")
    assert leaky.first_problem.mistake.name == "scored_training_rows"
    assert leaky.earned <= 10


@pytest.mark.parametrize(
    ("loss", "changes", "mistake"),
    [
        (LOG_LOSS, {"result": "sum(scores)"}, "sum_for_mean"),
        (LOG_LOSS, {"result": "scores[-1]", "aside": CURVE}, "last_fold_only"),
        (LOG_LOSS, {"result": "min(scores)"}, "wrong_average"),
        (LOG_LOSS, {"result": "scores[-1] ** 2"}, "last_fold_only"),
        (LOG_LOSS, {"result": "np.mean(scores) ** 2", "aside": CURVE}, "wrong_value"),
        (LOG_LOSS, {"result": "print(scores)"}, "no_return"),
        (LOG_LOSS, {"result": "scores"}, "wrong_type"),
        (LOG_LOSS, {"result": "0.0"}, "constant"),
        (LOG_LOSS, {"result": "round(np.mean(scores), 1)"}, "rounded"),
        (LOG_LOSS, {"seed": "None", "aside": CURVE}, "seed_ignored"),
        (LOG_LOSS, {"pair": "valid, train"}, "parts_swapped"),
        (AUC, {"score": "roc_auc_score(y, m.predict(X))"}, "hard_labels"),
        (AUC, {"score": "roc_auc_score(y, m.predict_proba(X)[:, 0])"}, "wrong_column"),
        (ACCURACY, {"score": "1 - m.score(X, y)"}, "wrong_loss"),
    ],
)
def test_a_slip_is_named_costs_a_quarter_at_most_and_blocks_nothing(loss, changes, mistake):
    result = mark_with(question(loss), **changes)
    assert result.first_problem.mistake.name == mistake
    assert 15 <= result.earned < 20
    assert Status.BLOCKED not in {check.status for check in result.checks}


def test_a_helper_is_named_only_if_it_returned_the_wrong_loss():
    other_column = mark_with(question(), score="log_loss(y, m.predict_proba(X)[:, 0])")
    assert other_column.first_problem.function == "score"
    assert not mark_with(question(), result="-np.mean(scores)").first_problem.function


def test_the_truth_study_charges_only_what_no_other_check_did():
    def fresh(rng):
        model = QuadraticOdds()
        return Case(Rows(*simulate(120, rng)), k=4, seed=draw_seed(rng), model=model)

    declared = question().with_hidden(truth=Truth(fresh, true_risk, pilots=10))
    assert mark_with(declared).earned == 20
    summed = mark_with(declared, result="sum(scores)").checks[-1]
    assert (summed.status, summed.earned) == (Status.FAILED, summed.points)
    on_fresh_data_only = mark_with(declared, result="np.mean(scores) - (len(y) == 120)")
    assert on_fresh_data_only.first_problem.mistake.name == "too_optimistic"
    assert on_fresh_data_only.earned == 19


def test_auc_is_scikit_learns_with_ties_and_weights():
    rng = np.random.default_rng(0)
    y, q, weights = rng.integers(2, size=40), rng.random(40).round(1), rng.random(40)
    wanted = roc_auc_score(y, q, sample_weight=weights)
    assert AUC.mean(Outcome(y, q, weights)) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("ways", "mistakes"),
    [
        (None, [None, None]),
        (["folds"], [None, "wrong_average"]),
        (["pooled"], ["wrong_average", None]),
    ],
)
def test_the_author_chooses_how_folds_are_averaged(ways, mistakes):
    declared = question(AUC.averaged(*ways) if ways else AUC)
    of_folds = mark_with(declared, score=SCORES["AUC"][2])
    pooled = mark_with(
        declared,
        score="np.c_[y, m.predict_proba(X)[:, 1]]",
        result="roc_auc_score(*np.vstack(scores).T)",
    )
    problems = [result.first_problem for result in (of_folds, pooled)]
    assert [problem and problem.mistake.name for problem in problems] == mistakes


@pytest.mark.parametrize("ways", [(), ("mean",), ("rows",), (["folds"],)])
def test_a_way_of_averaging_that_auc_lacks_is_refused(ways):
    with pytest.raises(ValueError, match="averaged"):
        AUC.averaged(*ways)


@pytest.mark.parametrize("weight", ["1", "0.01", "1 + X[:, 0] ** 2"])
@pytest.mark.parametrize("as_counts", [True, False])
def test_rows_of_no_weight_are_left_out_if_the_case_says_so(weight, as_counts):
    def case(n, k, rng):
        return Case(traceable_rows(n, rng), k=k, seed=0, weights_as_counts=as_counts)

    weighted = f"fit(X, y, np.isin(np.arange(len(y)), train) * ({weight}))"
    code = ANSWER.format(**USUAL).replace("fit(X[train], y[train])", weighted)
    problem = marked(
        cv_question("f", points=1, case=case, teaches=rules.k_fold), code
    ).first_problem
    assert (problem and problem.mistake.name) == (None if as_counts else "fitted_on_all_rows")


@pytest.mark.parametrize("own_seed", [0, 42, 777])
@pytest.mark.parametrize(
    ("seed", "is_right"), [("seed", True), ("0", False), ("seed or 42", False), ("None", False)]
)
def test_the_seed_is_judged_whichever_one_the_case_has(own_seed, seed, is_right):
    def case(n, k, rng):
        return Case(traceable_rows(n, rng), k=k, seed=own_seed)

    declared = cv_question("f", points=1, case=case, teaches=rules.holds_out)
    problem = mark_with(declared, seed=seed).first_problem
    assert (problem and problem.mistake.name) == (None if is_right else "seed_ignored")


@pytest.mark.parametrize(("seed", "mistake"), [("seed", None), ("0", "seed_ignored")])
def test_the_seed_of_an_answer_that_scores_all_rows_is_judged_by_its_training_rows(seed, mistake):
    result = mark_with(question(), scored="slice(None)", seed=seed)
    [seeded] = [check for check in result.checks if check.name == "seed"]
    assert (seeded.mistake and seeded.mistake.name) == mistake
    assert result.first_problem.mistake.name == "scored_training_rows" and result.earned <= 10


@pytest.mark.parametrize("changes", [{"result": "sum(scores)"}, {"result": "min(scores)"}, {}])
def test_feedback_on_a_score_does_not_speak_of_a_loss(changes):
    hard_labels = {} if changes else {"score": "roc_auc_score(y, m.predict(X))"}
    changes = {"score": SCORES["AUC"][2]} | changes | hard_labels
    result = mark_with(question(AUC, seeded=None), **changes)
    problem = result.first_problem
    assert "loss" not in f"{problem.title} {problem.message} {problem.mistake.hint}"


def test_one_fit_to_all_rows_is_not_drawn_as_if_each_fold_had_its_own_training_rows():
    source = ANSWER.format(**USUAL | {"score": SCORES["AUC"][2]})
    source = source.replace("fit(X[train], y[train])", "fit(X, y)")
    problem = marked(question(AUC, seeded=None), source).first_problem
    assert problem.mistake.name == "fitted_on_all_rows" and "the same" in problem.figures[0].caption


def test_a_call_is_shown_with_short_numbers():
    student = student_with(f=lambda alpha, start: 0)
    student.call(alpha=np.pi, start=np.array([1 / 3, 2]))
    assert student.last_call == "`f(alpha=3.14159, start=[0.333333, 2.0])`"


def test_only_the_lesson_draws_more_than_the_first_case():
    drawn = []

    def cases(n, k, rng):
        yield question().case(n, k, rng)
        drawn.append(n)
        yield question().case(n, k, rng)

    assert mark_with(cv_question("f", points=1, case=cases, teaches=rules.holds_out)).earned == 1
    assert drawn == [60]


def test_a_failure_has_the_title_of_the_rule_that_failed():
    group = [rules.k_fold, rules.returns_the_loss]
    declared = cv_question("f", points=1, case=question().case, teaches=group)
    result = mark_with(declared, result="sum(scores)")
    assert result.first_problem.title == rules.returns_the_loss.__doc__
    assert result.checks[-1].title == declared.checks()[-1].title

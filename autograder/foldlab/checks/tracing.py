"""Works out which fits and predictions reached a call's value.

Right code may fit and predict more than it needs, to print something. Where the plain reading of
the record gives the returned number exactly, it is taken. Otherwise the predictions are nudged.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from foldlab.checks import mistakes
from foldlab.checks.folds import Fold, Identify, held_out, predictions_of, rounds
from foldlab.checks.losses import LOG_LOSS, Loss
from foldlab.checks.nudging import Nudger
from foldlab.checks.rows import Rows, among
from foldlab.checks.run import Run
from foldlab.checks.splits import Splits
from foldlab.checks.values import Fault, agrees, averages, faults
from foldlab.checks.verdict import Failure

Reading = Sequence[Fold]
Explanation = tuple[Reading, Fault | None]


@dataclass(frozen=True, eq=False)
class Trace(Splits):
    folds: Sequence[Fold]
    data: Rows
    loss: Loss
    value: float
    fault: Fault | None  # None if the value is the loss on these folds
    # Every fit with all that it predicted, whether or not that reached the value.
    predictions: Sequence[Fold] = field(default=(), kw_only=True)

    @property
    def right_value(self) -> float:
        return next(averages([fold.outcome for fold in self.folds], self.loss, self.loss.averages))

    @property
    def is_exact(self) -> bool:
        """Folds that only come close to the value may do so by chance."""
        return _is_right(self.value, self.folds, exactly=True)


def trace(
    run: Run,
    data: Rows,
    loss: Loss = LOG_LOSS,
    *,
    single: bool = False,
    identify: Identify | None = None,
) -> Trace:
    """Read a call that should return a loss over folds, or over one fit if `single`.

    Give `identify` where the features are transformed before they reach the model.
    """
    value = run.number()
    asked = predictions_of(run, data, loss, identify)
    folds, fault = _read_plainly(value, asked, single) or _measure(run, asked)
    return Trace(len(data), folds, data, loss, value, fault, predictions=asked)


def trace_any(
    run: Run, data: Rows, loss: Loss, *, single: bool, identify: Identify | None
) -> Trace:
    """Like `trace`, but a call that returned no number still has its folds read."""
    try:
        run.number()
    except Failure as failure:
        asked = predictions_of(run, data, loss, identify)
        fault = Fault(failure.mistake, "no number")
        return Trace(len(data), _likeliest(asked), data, loss, np.nan, fault, predictions=asked)
    return trace(run, data, loss, single=single, identify=identify)


def trace_choice(run: Run, data: Rows, name: str, *, new_rows_only: bool = False) -> Splits:
    """For a call that returns a choice among models: the folds that judged the model `name`.

    The models must be nearly tied, so that a change to any fold can decide between them.
    `new_rows_only` saves calls, once another check has seen to it that training rows do not decide.
    """
    asked = predictions_of(run.of_model(name), data, LOG_LOSS, None)
    asked = (held_out(asked) if new_rows_only else []) or asked
    if not _has_surplus(asked) or not isinstance(run.value, int | float):
        return Splits(len(data), _likeliest(asked))
    nudger = Nudger(run, choice=True)
    counted = _joined(nudger.that_count(_parts(asked)), asked) if nudger.can_measure() else []
    return Splits(len(data), counted or _likeliest(asked))


def _read_plainly(value: float, asked: Reading, single: bool) -> Explanation | None:
    surplus = _has_surplus(asked)
    if surplus and _takes_few_values(asked[0]):  # a wrong reading could give it by chance
        return None
    for reading in _plain_readings(asked):
        if _is_right(value, reading, exactly=surplus):
            return reading, None
    reading = _likeliest(asked)
    is_one_round = len(reading) == 1 if single else Splits(0, reading).times_scored.max() == 1
    is_short = value == round(value, 6)  # as a constant is, or a number that was rounded
    if is_one_round and not is_short and (fault := _fault(value, reading, exactly=True)):
        return reading, fault
    return None


def _measure(run: Run, asked: Reading) -> Explanation:
    value, nudger = run.number(), Nudger(run)
    if not nudger.can_measure():
        return _explain(value, list(_plain_readings(asked))) or _unexplained(_likeliest(asked))
    # Most often the scored rows are held out from a fit to all the others, so those come first.
    parts = _parts(asked)
    usual = [part for part in parts if part.uses_every_row and not len(part.leaked)]
    counted = nudger.that_count(usual)
    if not counted or not _is_right(value, _joined(counted, asked), exactly=True):
        counted += nudger.that_count([part for part in parts if part not in usual])
    if not counted:
        description = "what it returns whatever the model predicts"
        return _likeliest(asked), Fault(mistakes.CONSTANT, description)
    folds = _joined(counted, asked)
    may_be_chance = _has_surplus(folds) and _takes_few_values(folds[0])
    if _is_right(value, folds, exactly=True) and not may_be_chance:
        return folds, None
    # Code may predict many rows at once and score only some. All may come near the value by chance.
    pieces = [_pieces(part, asked) for part in counted]
    counted = [p for some in pieces for p in (nudger.that_count(some) if some[1:] else some)]
    predicted, folds = folds, _joined(counted, asked) or folds
    # One fit may also be scored on several tables, as if they were folds.
    tables = [folds[0].only(folds[0].batch == batch) for batch in np.unique(folds[0].batch)]
    explained = _explain(value, [folds, predicted] if folds[1:] else [folds, tables, predicted])
    return explained or _part_of_a_round(folds, _likeliest(asked)) or _unexplained(folds)


def _part_of_a_round(counted: Reading, whole: Reading) -> Explanation | None:
    """A loop that scored every fold, and then lost some of the scores."""
    fits = [fold.fit for fold in whole]
    if not {fold.fit for fold in counted} < set(fits) or any(len(f.leaked) for f in counted):
        return None
    if [fold.fit for fold in counted] == fits[-1:]:
        return whole, Fault(mistakes.LAST_FOLD_ONLY, "made from the last fold alone")
    description = f"made from only {len(counted)} of its {len(whole)} folds"
    return whole, Fault(mistakes.WRONG_AVERAGE, description)


def _plain_readings(asked: Reading) -> Iterator[Reading]:
    """The held-out rows: all, those of the fits to all other rows, or one round's. Or every row."""
    if new := held_out(asked):
        yield new
        outer = [fold for fold in new if fold.uses_every_row]
        if 0 < len(outer) < len(new):
            yield outer
        yield from rounds(outer or new)
    yield [fold.asked_once() for fold in asked]


def _likeliest(asked: Reading) -> Reading:
    """Where the value is no help: a reading that scores every row once, or else the plainest."""
    n = len(asked[0].data)
    readings = list(_plain_readings(asked))
    whole = (r for r in readings[:-1] if (Splits(n, r).times_scored == 1).all())
    return next(whole, readings[0])


def _has_surplus(asked: Reading) -> bool:
    """Whether there is more than one way to read the record."""
    new = sum(len(fold.held_out().scored) for fold in asked)
    mixed = 0 < new < sum(len(fold.scored) for fold in asked)
    return mixed or bool(Splits(0, asked).times_scored.max() > 1)


def _takes_few_values(fold: Fold) -> bool:
    """As accuracy and AUC do, which a small change to the predictions leaves as they are."""
    outcome = fold.outcome
    changed = outcome._replace(output=outcome.output * (1 - 1e-7))
    return not abs(fold.loss.mean(changed) - fold.loss.mean(outcome)) > 0


def _parts(asked: Reading) -> list[Fold]:
    """Each fit's predictions of new rows, and apart from them those of rows that it was given."""
    masks = ((fold, among(fold.scored, fold.given)) for fold in asked)
    return [fold.only(at) for fold, given in masks for at in (~given, given) if at.any()]


def _pieces(part: Fold, asked: Reading) -> list[Fold]:
    """Its rows in groups that the call never told apart, in a training set or in a prediction."""
    sets = [fold.trained for fold in asked]
    sets += [part.scored[part.batch == batch] for batch in np.unique(part.batch)]
    membership = np.transpose([among(part.scored, rows) for rows in sets])
    group = np.unique(membership, axis=0, return_inverse=True)[1].ravel()
    return [part.only(group == number) for number in range(group.max() + 1)]


def _joined(parts: Reading, asked: Reading) -> list[Fold]:
    """One fold for each fit that has any of these parts, in the order of fitting."""
    folds = []
    for fold in asked:
        if rows := [part.scored for part in parts if part.fit is fold.fit]:
            folds.append(fold.only(among(fold.scored, np.concatenate(rows))).asked_once())
    return folds


def _explain(value: float, readings: Sequence[Reading]) -> Explanation | None:
    # A right value that was rounded can equal a slip's exactly: 0.9400 also has two places.
    for exactly in (False,) if value == round(value, 6) else (True, False):
        for reading in readings:
            if _is_right(value, reading, exactly=exactly):
                return reading, None
        for reading in readings:
            if fault := _fault(value, reading, exactly=exactly):
                return reading, fault
    return None


def _is_right(value: float, folds: Reading, *, exactly: bool) -> bool:
    loss = folds[0].loss
    wanted = averages([fold.outcome for fold in folds], loss, loss.averages)
    return any(agrees(value, right, exactly=exactly) for right in wanted)


def _fault(value: float, folds: Reading, *, exactly: bool) -> Fault | None:
    found = faults(value, [fold.outcome for fold in folds], folds[0].loss, exactly=exactly)
    in_doubt = len({fault.mistake for fault in found}) > 1
    return replace(found[0], in_doubt=in_doubt) if found else None


def _unexplained(folds: Reading) -> Explanation:
    loss = folds[0].loss
    methods = {str(p.options.get("method")) for fold in folds for p in fold.fit.predictions}
    needs_probabilities = any(mistake == mistakes.HARD_LABELS for mistake, _ in loss.mistaken_for)
    if methods == {"predict"} and needs_probabilities and hasattr(folds[0].fit.recorder, "classes"):
        return folds, Fault(mistakes.HARD_LABELS, "made from predicted classes")
    return folds, Fault(mistakes.WRONG_VALUE, f"not the {loss.name} of its own predictions")

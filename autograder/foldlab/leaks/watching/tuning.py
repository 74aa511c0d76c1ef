"""Finds the earlier fits that chose a model's settings, as in `Lasso(LassoCV().fit(X, y).alpha_)`.

A float is followed as an object, like a table. Whole numbers and numbers that were typed in have
no identity, so they go by name and value, unless chance could well explain the match.
"""

import inspect
from collections.abc import Container, Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from foldlab.leaks.watching import models
from foldlab.leaks.watching.calls import Call
from foldlab.leaks.watching.events import Event, History, ancestors
from foldlab.leaks.watching.predicting import Fit

# What a fit has chosen, and the settings of another model that can take it.
_CHOSEN = {
    **{f"{name}_": [name] for name in ("alpha", "C", "l1_ratio", "n_nonzero_coefs")},
    **dict.fromkeys(("best_iteration_", "best_iteration"), ("n_estimators", "num_boost_round")),
    "n_features_": ["k", "n_features_to_select"],
}


class Tuning:
    def __init__(self, history: History, fits: list[Fit], predicted: Container[Event]) -> None:
        self._history, self._fits, self._predicted = history, fits, predicted
        self.searches: list[tuple[Fit, dict[str, str]]] = []  # with the settings that won
        self.tuned: dict[Event, list[Fit]] = {}  # steps and models, and the fits that tuned them
        self._read: dict[Fit, dict[str, Any]] = {}  # choices that the code has looked at

    def read(self, fit: Fit, model: Any, attribute: str) -> None:
        if attribute == "best_params_":
            chosen = models.by_own_names(getattr(model, attribute, {}))
        elif attribute in _CHOSEN and (models.tunes_itself(model) or fit.stopped_on):
            values = np.ravel(getattr(model, attribute, ()))[:1]
            chosen = {name: value for value in values for name in _CHOSEN[attribute]}
        else:
            return
        self._read.setdefault(fit, {}).update(chosen)

    def cloned(self, model: Any, clone: Any) -> None:
        for old, new in zip(_floats(model), _floats(clone), strict=False):
            if event := self._history.event_of(old):
                self._history.track(new, event)

    def tuners(self, call: Call, model: Any, table: Event | None) -> list[Fit]:
        """Of a model or step, and of the steps and models that its table has passed."""
        settings = models.settings(call, model)
        numbers = map(self._history.event_of, _floats(settings if model is None else model))
        way = ancestors(
            *filter(None, numbers), through=lambda e: () if e in self._predicted else e.parents
        )
        found = [each for each in self._fits if each.event in way] if way else []
        if not models.tunes_itself(model):
            found += self._winning_search(model, settings)[-1:]
            found = found or self._read_from(model, settings)[-1:]
        passed = ancestors(table) if table and self.tuned else ()
        found += [tuner for each in passed for tuner in self.tuned.get(each, ())]
        return sorted(set(found), key=lambda each: each.time)

    def _winning_search(self, model: Any, settings: dict[str, Any]) -> list[Fit]:
        kind, plain = models.kind(model), models.plain(settings)
        return [f for f, won in self.searches if f.model == kind and won.items() <= plain.items()]

    def _read_from(self, model: Any, settings: dict[str, Any]) -> list[Fit]:
        own, found = models.by_own_names(settings), []
        for fit, chosen in self._read.items():
            taken = {name: own[name] for name in chosen if name in own}
            is_alike = all(_is_taken_from(value, chosen[name]) for name, value in taken.items())
            if is_alike and any(_is_telling(model, *each) for each in taken.items()):
                found.append(fit)
        return found


def _floats(value: Any) -> Iterator[float]:
    """Those among a model's settings, with the settings of its parts and a search's grid."""
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats(item)
    elif hasattr(value, "get_params"):
        yield from _floats(models.parameters(value, deep=False))
    elif hasattr(value, "fit") and hasattr(value, "__dict__"):  # written by hand
        yield from (each for each in vars(value).values() if isinstance(each, float))


def _digits(number: float) -> int:
    return len(Decimal(str(number)).normalize().as_tuple().digits)


def _is_taken_from(value: Any, chosen: Any) -> bool:
    if isinstance(value, float) and isinstance(chosen, float):
        return value == float(f"{chosen:.{_digits(value)}g}")
    return str(value) == str(chosen)


def _is_telling(model: Any, name: str, value: Any) -> bool:
    """Anyone may hit on `alpha=0.1` or on a default, but hardly on `alpha=0.037`."""
    if isinstance(value, float):
        return _digits(value) > 1
    parts = models.parts(model) if model is not None else ()
    usual = (inspect.signature(type(part)).parameters.get(name) for part in parts)
    return isinstance(value, int | np.integer) and all(value != p.default for p in usual if p)

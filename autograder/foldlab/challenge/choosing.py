"""Which draw of the data a course gets, and its scale of marks. docs/challenge.md says why."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from foldlab.challenge.assessment import Assessment, Z
from foldlab.challenge.draws import Draw, Frames
from foldlab.challenge.files import seed_for
from foldlab.challenge.losses import standard_error
from foldlab.challenge.plans import Plan
from foldlab.challenge.recipes import untuned_plans
from foldlab.challenge.record import FORMAT, NOISE, Record, Scale
from foldlab.challenge.reference import find_reference, or_linear
from foldlab.challenge.settings import ChallengeSettings
from foldlab.errors import UsageError
from simulator.risk import Floats
from simulator.secret_families import FAMILIES

# Paired standard errors by which the reference must beat the model at which the marks start.
SIMULATED_GAIN, OWN_GAIN = 8, 2.5
SIMULATED_DRAWS = 16
# Full marks start short of the reference by its noise or by one of these, up to half of the gap.
SHARE_OF_GAP = 0.15
SEARCH_LUCK = 0.01  # in log loss: how far a sound search can end behind the reference
ROOM = 0.5  # standard errors, for other seeds and for other models than the reference
Losses = Mapping[str, Floats]  # each baseline's, on each held-out row


def settings_text(settings: ChallengeSettings) -> str:
    """What the record has a digest of."""
    chosen = {"train_rows", "heldout_rows", "family", "metric", "models", "marks_from"}
    return settings.model_dump_json(include=chosen, exclude_none=True)


def family_of(key: str, settings: ChallengeSettings) -> str:
    return settings.family or list(FAMILIES)[seed_for(key, "trap") % len(FAMILIES)]


def simulated_draws(key: str, settings: ChallengeSettings) -> Iterator[Frames]:
    family = FAMILIES[family_of(key, settings)]
    sizes = settings.train_rows or family.train_rows, settings.heldout_rows or family.heldout_rows
    for draw in range(SIMULATED_DRAWS):
        yield family.draw(np.random.default_rng(seed_for(key, f"world {draw}")), *sizes)


def choose(
    draws: Iterable[Draw], key: str, settings: ChallengeSettings
) -> tuple[Draw, dict[str, Any]]:
    """The first draw in which tuning gains enough, and what its record says of it."""
    is_own = settings.csv is not None
    starts = ["untuned", "default"] if is_own else ["untuned"]
    starts = [settings.marks_from] if settings.marks_from else starts
    needed, least_room = (OWN_GAIN, 0) if is_own else (SIMULATED_GAIN, SEARCH_LUCK)
    tried = []
    for draw in draws:
        properties = _properties(draw, "own" if is_own else family_of(key, settings))
        plan = find_reference(draw.train, draw.task, properties)
        reference = draw.assess(plan)
        if not (is_own or _shuffling_shows(reference)):
            continue
        untuned = [draw.assess(each).losses for each in (Plan(), *untuned_plans(properties))]
        losses = {"reference": reference.losses, "default": untuned[0]}
        losses |= {"untuned": min(untuned, key=np.mean), "constant": draw.constant_losses()}
        tried.append((draw, plan, losses))
        for start in starts:
            scale, gain = _scale(draw, losses, start, least_room)
            # Unless it was asked for, no start may put a rule of thumb above the reference.
            if gain >= needed and (_reference_leads(losses) or settings.marks_from):
                cv = reference.cv
                return draw, {
                    "format": FORMAT,
                    "task": draw.task,
                    "properties": properties,
                    "plan": plan,
                    "interval": [float(f"{cv.score + z * cv.se:.5g}") for z in (-Z, Z)],
                    "baselines": {name: draw.baseline(rows) for name, rows in losses.items()},
                    "scale": scale,
                    "gain": gain,
                }
    if is_own:
        raise UsageError(f"{settings.csv}: {_advice(tried, starts[-1])}")
    raise UsageError(
        f"course.toml: in {SIMULATED_DRAWS} worlds, tuning never gained {needed:g} standard errors;"
        " raise `train_rows` and `heldout_rows`, or remove them"
    )


def warning(record: Record) -> str:
    if (share := record.share(record.baselines["untuned"].loss)) <= 0.5:
        return ""
    return (
        f"Warning: tuning gains little on this data, and an untuned model can earn {share:.0%}"
        " of the model's points."
    )


def _scale(draw: Draw, losses: Losses, start: str, least_room: float = 0) -> tuple[Scale, float]:
    """Marks for the gap from the baseline `start` to the reference; and that gap, in paired
    standard errors."""
    mean = {name: float(rows.mean()) for name, rows in losses.items()}
    if mean["constant"] < mean[start]:
        start = "constant"
    gap = mean[start] - mean["reference"]
    noise = standard_error(losses[start] - losses["reference"], draw.heldout.units)
    full = mean["reference"] + min(max(NOISE * noise, SHARE_OF_GAP * gap, least_room), gap / 2)
    scale = Scale(mean[start], None, full)
    if start == "untuned":
        scale = Scale(min(mean["default"], mean["constant"]), mean[start], full)
    return scale, gap / noise if noise else 0.0


def _reference_leads(losses: Losses) -> bool:
    return bool(losses["reference"].mean() <= losses["untuned"].mean())


def _shuffling_shows(model: Assessment) -> bool:
    """Whether the grader would tell shuffled folds from right ones, with room to spare."""
    return model.train.independent_rows or model.shuffled + ROOM * model.se < model.right_range[0]


def _properties(draw: Draw, family: str) -> list[str]:
    train, task = draw.train, draw.task
    rows = "independent" if train.independent_rows else "time" if train.in_time_order else "groups"
    return [
        *(family, rows, task.metric, "classes" if task.classes else "regression"),
        "any_model" if task.any_model else "lightgbm_only",
        f"own_{rows}" if family == "own" else "simulated",
        *(["own_text"] if family == "own" and train.categorical else []),
    ]


def _advice(tried: list[tuple[Draw, Plan, dict[str, Floats]]], start: str) -> str:
    """Only what would have worked on one of these draws, which the next release makes again."""

    def works(start: str) -> bool:
        return any(_scale(draw, losses, start)[1] >= OWN_GAIN for draw, _, losses in tried)

    def works_with_any_model(draw: Draw, plan: Plan, losses: dict[str, Floats]) -> bool:
        losses = losses | {"reference": draw.assess(or_linear(plan, draw.train, draw.task)).losses}
        return _reference_leads(losses) and _scale(draw, losses, "default")[1] >= OWN_GAIN

    draw, ways = tried[0][0], []
    if not draw.task.any_model and any(works_with_any_model(*each) for each in tried):
        ways.append('set `models = "any"`, since a linear model does much better here')
    if works("default"):
        ways.append('set `marks_from = "default"`, under which any cautious model does well')
    elif works("constant"):
        ways.append(
            'set `marks_from = "constant"`, under which any sensible model earns most of the'
            " model's points, and the interval is what tests CV"
        )
    ways.append(
        "bring more rows" if ways else "bring more rows, or features that predict the target"
    )
    rival = {"untuned": "the best rule of thumb", "default": "an untuned one"}
    return (
        f"on {len(draw.heldout.y):,} held-out rows, a tuned model cannot be told from"
        f" {rival.get(start, 'a constant')}, so marks would be luck. You can {'; or '.join(ways)}"
    )

# %% [markdown]
# # The challenge: tune a model, and say how good it is
#
# This time there is no `true_risk` to ask. You get one training set. The staff keep many more
# rows from the same source, the **held-out set**, and nobody gets a score on them before the
# deadline. That is how real work goes: cross-validation (CV) is all that you have.
#
# You hand in two things:
#
# 1. `challenge_model`: the parameters of a LightGBM classifier. The grader fits it on your
#    training set, and measures its log loss on the held-out set.
# 2. `challenge_interval`: a 90% interval for that log loss. Knowing how good your model is counts
#    as well as making it good.
#
# Your marks do not depend on anyone else's entry. Allow 60 to 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GroupKFold, KFold, ParameterSampler, TimeSeriesSplit

from foldlab import check, submit

plt.rcParams.update({"figure.constrained_layout.use": True, "axes.grid": True, "grid.alpha": 0.25})

# %% [markdown]
# ## 1. The data, and folds to match
#
# The label is the column `y`, which is 0 or 1. Nobody tells you which features matter. LightGBM
# takes missing values as they are, and text once it is marked as categories.

# %%
train = pd.read_csv("data/train.csv", keep_default_na=False, na_values=[""])
y = train["y"].to_numpy()
X = train.drop(columns=["y", "split_group", "split_time"], errors="ignore")
X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))

print(f"{X.shape[0]} rows, {X.shape[1]} features, {y.mean():.0%} of labels are 1")
X.head()

# %% [markdown]
# A fold stands in for the held-out set, so it must differ from its training rows in the same way.
# If the file has a column `split_group`, the held-out rows are from other groups. If it has
# `split_time`, they come later. With neither, they are simply more rows, and shuffled folds are
# right. `make_folds` looks, and splits accordingly.
#
# `cv_losses(model)` gives one log loss for each fold. Their mean is the **CV loss**, and their
# standard deviation over $\sqrt{K}$ is a rough standard error for it.


# %%
def make_folds(seed=0):
    """Five pairs (training rows, validation rows). The seed matters for shuffled folds only."""
    if "split_group" in train:
        return list(GroupKFold(5).split(X, groups=train["split_group"]))
    if "split_time" in train:  # the file is in time order
        return list(TimeSeriesSplit(5, test_size=len(X) // 10).split(X))
    return list(KFold(5, shuffle=True, random_state=seed).split(X))


def row_losses(fitted, rows, **options):
    """A fitted model's log loss on each of these rows."""
    q = fitted.predict_proba(X.iloc[rows], **options)[:, 1].clip(1e-15, 1 - 1e-15)
    return -np.log(np.where(y[rows] == 1, q, 1 - q))


def cv_row_losses(model, seed=0):
    """For each fold, the losses of its rows under a model fitted to that fold's training rows."""
    return [
        row_losses(clone(model).fit(X.iloc[fit], y[fit]), valid) for fit, valid in make_folds(seed)
    ]


def cv_losses(model, seed=0):
    return np.array([fold.mean() for fold in cv_row_losses(model, seed)])


def standard_error(values):
    return np.std(values, ddof=1) / np.sqrt(len(values))


def lightgbm(**params):
    """A quiet LightGBM on one thread, which is fastest for data this small."""
    return LGBMClassifier(**params, n_jobs=1, random_state=0, verbose=-1)


# %% [markdown]
# ## 2. Two baselines
#
# A log loss means little alone, so start with two numbers to beat: a model that ignores the
# features and always predicts the share of ones, and LightGBM as it comes (100 trees of 31
# leaves, with learning rate 0.1).
#
# **Predict, then run.** How far apart will the default model's training loss and CV loss be?

# %%
every_row = np.arange(len(y))
for name, model in [("constant", DummyClassifier()), ("default LightGBM", lightgbm())]:
    losses = cv_losses(model)
    training = row_losses(clone(model).fit(X, y), every_row).mean()
    print(
        f"{name:>16}: training loss {training:.3f},"
        f" CV loss {losses.mean():.3f} ± {standard_error(losses):.3f}"
    )

# %% [markdown]
# The default model has room for 3,100 leaves, and uses it to learn the luck of these labels. Its
# training loss says almost nothing about new rows. Much of tuning is taking that room away.
#
# ## 3. Tune one parameter: the number of trees
#
# Boosting adds trees one at a time. Each corrects what is left of the error, and the
# `learning_rate` says how much of that correction is applied. So a model of 400 trees contains
# every smaller one, and one fit per fold gives the whole curve.
#
# **Predict, then run.** With steps a quarter as long, where will the best number of trees be?

# %%
sizes = np.unique(np.geomspace(2, 400, 20).astype(int))


def loss_curve(fitted, rows):
    return [row_losses(fitted, rows, num_iteration=size).mean() for size in sizes]


fig, ax = plt.subplots(figsize=(7.5, 4.2))
for rate, colour, marker in [(0.2, "C1", "s"), (0.05, "C0", "o")]:
    on_training, on_validation = [], []
    for fit, valid in make_folds():
        fitted = lightgbm(learning_rate=rate, n_estimators=400, num_leaves=8)
        fitted.fit(X.iloc[fit], y[fit])
        on_training.append(loss_curve(fitted, fit))
        on_validation.append(loss_curve(fitted, valid))
    curve = np.mean(on_validation, axis=0)
    ax.plot(sizes, curve, color=colour, marker=marker, ms=4, label=f"CV, learning rate {rate}")
    ax.plot(sizes, np.mean(on_training, axis=0), ":", color=colour, label=f"training, rate {rate}")
    ax.plot(sizes[curve.argmin()], curve.min(), "k*", ms=13)
    print(
        f"learning rate {rate}: lowest CV loss {curve.min():.3f}, at {sizes[curve.argmin()]} trees"
    )
ax.set(xscale="log", xlabel="number of trees", ylabel="log loss")
ax.set(title="Training loss keeps falling; CV loss turns (★)", ylim=(0.6 * curve.min(), None))
ax.set_xticks([3, 10, 30, 100, 300], labels=[3, 10, 30, 100, 300])
ax.legend()
plt.show()

# %% [markdown] needs="choice_learning_rate"
# ### Question: `choice_learning_rate`
#
# You have tuned the number of trees, and now divide the learning rate by four. What should you do
# with the number of trees?
#
# - **(a)** keep it, since the two parameters do separate jobs
# - **(b)** divide it by about four as well
# - **(c)** multiply it by about four
# - **(d)** make it as large as you can, since small steps never overfit

# %% question="choice_learning_rate"
# BEGIN STARTER
choice_learning_rate = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_learning_rate = "c"
# END SOLUTION

# %% needs="choice_learning_rate"
check("choice_learning_rate")

# %% [markdown]
# ## 4. Tune several at once
#
# The best value of one parameter depends on the others, so search them together. These matter most:
#
# | Parameter | What it does | Against overfitting |
# |---|---|---|
# | `n_estimators` | the number of trees | fewer |
# | `num_leaves` | the size of each tree: with 2 leaves, features cannot interact | fewer |
# | `min_child_samples` | the fewest rows in a leaf | more |
# | `colsample_bytree` | the share of the features that each tree may use | lower |
# | `reg_lambda` | shrinks each leaf's value towards 0 | higher |
#
# A full grid grows too fast, so **random search** tries a sample of the combinations. Here is a
# small one to start from. scikit-learn's `RandomizedSearchCV` does the same in one call, if you
# give it `scoring="neg_log_loss"` and `cv=make_folds()`. We write the loop to keep each row's loss.

# %%
space = {
    "learning_rate": [0.05],
    "n_estimators": [40, 80, 160],
    "num_leaves": [6, 12, 24],
    "min_child_samples": [5, 20, 50],
    "colsample_bytree": [0.3, 0.6, 1.0],
    "reg_lambda": [0, 10],
}
candidates = list(ParameterSampler(space, n_iter=16, random_state=0))
by_row = [cv_row_losses(lightgbm(**params)) for params in candidates]
by_fold = np.array([[fold.mean() for fold in folds] for folds in by_row])

results = pd.DataFrame(candidates).assign(cv_loss=by_fold.mean(axis=1)).sort_values("cv_loss")
best = results.index[0]
results.head(8).round(4)

# %% [markdown]
# Is the winner really better than the rest? On the left are five candidates, fold by fold. On the
# right is each candidate's distance from the winner, with two kinds of error bar: the standard
# error of its own CV loss, and the standard error of its five fold-by-fold *differences* from the
# winner.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4))
for place, marker in zip([1, 4, 8, 12, 16], "osD^v", strict=True):
    left.plot(range(1, 6), by_fold[results.index[place - 1]], marker=marker, label=f"no. {place}")
left.set(xlabel="fold", ylabel="log loss", xticks=range(1, 6), title="Candidates, fold by fold")
left.legend(title="ranked", fontsize="small")

places, ranked = np.arange(1, len(results) + 1), by_fold[results.index]
behind = ranked - by_fold[best]
own, paired = ([standard_error(row) for row in rows] for rows in (ranked, behind))
right.errorbar(places, behind.mean(axis=1), own, fmt="none", c="0.78", lw=6, label="its own loss")
right.errorbar(places, behind.mean(axis=1), paired, fmt="ko", ms=4, label="its differences")
right.axhline(0, color="C0", lw=1)
right.set(xlabel="candidate, best first", ylabel="CV loss minus the winner's", xticks=places)
right.set_title("How far behind the winner?")
right.legend(title="± 1 standard error of", loc="upper left")
plt.show()

# %% [markdown] needs="choice_same_folds"
# ### Question: `choice_same_folds`
#
# Why are the thin error bars mostly shorter than the thick ones?
#
# - **(a)** a fold that is hard for one candidate is hard for all, and that cancels in a difference
# - **(b)** a difference rests on twice as many rows as a single CV loss
# - **(c)** the winner has no noise, because its loss is the lowest
# - **(d)** the differences use training rows too, on which losses vary less

# %% question="choice_same_folds"
# BEGIN STARTER
choice_same_folds = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_same_folds = "a"
# END SOLUTION

# %% needs="choice_same_folds"
check("choice_same_folds")

# %% [markdown]
# So always compare candidates on the same folds. Those within about two thin bars of the winner
# cannot be told from it, and any of them is a fair choice.
#
# ## 5. Can you trust the winner's score?
#
# The winner's CV loss is your natural guess at its held-out loss. Two things bias that guess.
#
# **The winner was chosen.** Every score is the candidate's real quality plus luck, and the lowest
# of many tends to have had good luck. We can measure this without another fit. Pick the winner
# among some candidates on a random part of the scored rows, then see how it does on the other
# rows, which had no vote. Repeat 1,000 times.
#
# **Each fold's model saw only part of the rows**, while the grader's fit will see them all. To see
# what rows are worth, give the winner still fewer.
#
# Both experiments reuse your one training set, so their error bars leave out its own luck.
#
# **Predict, then run.** Which way does each of the two push the CV loss?

# %%
rng = np.random.default_rng(0)
losses = np.array([np.concatenate(folds) for folds in by_row])  # candidates × scored rows
n_candidates, n_scored = losses.shape
counts = [1, 2, 4, 8, 16]
fig, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4))

for voters, marker in [(n_scored // 10, "s"), (n_scored // 2, "o")]:
    surprises = []
    for _ in range(1000):
        voting, others = np.split(rng.permutation(n_scored), [voters])
        # Measured from each row's mean over candidates, so that hard rows add no noise.
        relative = (losses - losses.mean(axis=0))[rng.permutation(n_candidates)]
        seen, unseen = relative[:, voting].mean(axis=1), relative[:, others].mean(axis=1)
        surprises.append([(unseen - seen)[seen[:count].argmin()] for count in counts])
    bars = [2 * standard_error(column) for column in np.transpose(surprises)]
    left.errorbar(counts, np.mean(surprises, axis=0), bars, marker=marker, label=f"{voters} rows")
left.axhline(0, color="k", lw=1)
left.set(xscale="log", xlabel="candidates compared", title="Choosing a winner")
left.set_ylabel("its loss on other rows − its winning score")
left.set_xticks(counts, labels=counts)
left.minorticks_off()
left.legend(title="chosen on")

shares, extra, used = [0.25, 0.5, 0.75, 1.0], [], []
for fit, valid in make_folds(seed=1) + make_folds(seed=2):
    shuffled = rng.permutation(fit)
    parts = [shuffled[: round(share * len(fit))] for share in shares]
    fits = [lightgbm(**candidates[best]).fit(X.iloc[part], y[part]) for part in parts]
    scores = np.array([row_losses(fitted, valid).mean() for fitted in fits])
    extra.append(scores - scores[-1])
    used.append([len(part) for part in parts])
bars = [2 * standard_error(column) for column in np.transpose(extra)]
right.errorbar(np.mean(used, axis=0), np.mean(extra, axis=0), bars, marker="o")
right.axhline(0, color="k", lw=1)
right.axvline(len(y), color="C3", ls="--", label="the grader's fit")
right.set(xlabel="rows that the model was fitted to", title="Fitting on fewer rows")
right.set_ylabel("extra log loss, over a whole fold's fit")
right.legend(loc="upper center")
plt.show()

# %% [markdown] needs="choice_two_biases"
# ### Question: `choice_two_biases`
#
# Take the best CV loss of a search as an estimate of the final model's held-out loss. Then:
#
# - **(a)** choosing the winner makes it too low, and so do the folds' smaller training sets
# - **(b)** choosing the winner makes it too high; the smaller training sets make it too low
# - **(c)** it has no bias, since no row was scored by a model that had trained on it
# - **(d)** choosing the winner makes it too low; the smaller training sets make it too high

# %% question="choice_two_biases"
# BEGIN STARTER
choice_two_biases = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_two_biases = "d"
# END SOLUTION

# %% needs="choice_two_biases"
check("choice_two_biases")

# %% [markdown]
# Hold the size of both effects against the standard error of a CV loss, from section 2. The
# largest doubt is usually neither bias, but which rows you happened to be given.
#
# ## 6. Your entry
#
# The search above was small, and its ranges were a guess. Now do better:
#
# 1. Look at the top of the `results` table. Where the best candidates sit at the **edge** of a
#    range, the optimum may lie beyond it, so extend that range.
# 2. Whenever you change the trees' size or the learning rate, tune the number of trees again.
# 3. Stop when the gains are smaller than the thin error bars. Beyond that you are tuning luck.

# %%
# Your search goes here. Add as many cells as you like.

# %% [markdown] needs="challenge_model"
# ### Question: `challenge_model`
#
# Set `challenge_model` to an `LGBMClassifier`, fitted or not, or to a fitted scikit-learn search
# over one. **Only its parameters are used.** The grader fits them on all of `data/train.csv`, with
# its own seed and one thread. If your model stopped early, it fits the best number of trees.
#
# - You earn the share of the gap that you close, from default LightGBM down to a reference that
#   the staff tuned by CV on these same rows. Within noise of the reference is full marks.
# - Limits: 5,000 trees; 1,024 leaves; trees × leaves up to 512,000 (as in 2,000 × 256);
#   `max_bin` up to 1,024; four minutes for the fit. No other steps in a Pipeline, no objective of
#   your own, and no parameter that names a file or a host.
# - `check` prints your entry as plain code. **Paste that into the answer cell.** Otherwise the
#   grader must run your search again, on one core, and stops any statement after 60 seconds
#   (120 seconds for all of them together).

# %% question="challenge_model"
# BEGIN STARTER
challenge_model = None
# END STARTER
# BEGIN SOLUTION
# `foldlab release` found these by CV, one parameter after another, and wrote them in.
challenge_model = LGBMClassifier(**REFERENCE_PARAMS, verbose=-1)
# END SOLUTION

# %% needs="challenge_model"
check("challenge_model")

# %% [markdown] needs="challenge_model challenge_interval"
# ### Question: `challenge_interval`
#
# Set `challenge_interval` to `(low, high)`, a 90% interval for the held-out log loss of **the model
# that you entered**. An estimate ± 1.645 standard errors is such an interval, if its error is
# roughly normal. (With a standard error from only five folds, Student's $t$ says 2.13. Either will
# do.) If you change the model, work the interval out again.
#
# This is marked on method, not luck. Honest intervals miss too, and more often than one time in
# ten, since this standard error is rough and ignores both biases. With a valid `challenge_model`,
# you get full marks if both of these hold:
#
# - its width, `high - low`, is from about 0.2 to 12 standard errors of your model's CV loss;
# - the interval covers the held-out loss, **or** its middle is within 4 standard errors of the
#   grader's own CV of your model.

# %% question="challenge_interval" needs="challenge_model"
# BEGIN STARTER
challenge_interval = None
# END STARTER
# BEGIN SOLUTION
# The reference's CV loss ± 1.645 standard errors, as `check` would print it to paste.
challenge_interval = REFERENCE_INTERVAL
# END SOLUTION

# %% needs="challenge_model challenge_interval"
check("challenge_interval")

# %% [markdown] prompt="written_forecast"
# **Written answer `written_forecast`**
#
# A classmate tried 2,000 candidates, and reports the best CV loss as "what my model will score on
# the held-out set, to three decimals". Give three separate reasons why the held-out loss may
# differ from that number, and say for each whether it points up, down or either way. What could
# they have done, with the training set alone, to get an estimate that the search has not
# flattered? Four to six sentences will do.

# %% [markdown] question="written_forecast" points=3
# The best of 2,000 noisy scores was probably lucky on these rows, so the held-out loss will tend to
# be higher. Each fold's model trained on only part of the rows and the final one trains on all,
# which tends to make the held-out loss lower. And the CV loss is an average over a limited sample
# of rows, with a standard error far above 0.001, so it can be off either way. They could have set
# some rows aside before searching and scored the winner on them once, or used nested CV, which
# repeats the whole search inside each outer fold.

# %% [markdown] guide="written_forecast"
# - **0.75**: selection. The minimum of many noisy scores is optimistic, so held-out is higher.
# - **0.75**: the folds' models saw fewer rows than the final fit, so held-out is lower.
# - **0.75**: sampling noise in the training rows (or the held-out ones), in either direction.
# - **0.75**: rows that the search never saw: an untouched holdout, or nested CV. New folds of the
#   same rows remove only part of the luck, and earn 0.25.
#
# A right reason with a wrong or missing direction earns 0.25.

# %% [markdown]
# ## What to take away
#
# - Start from baselines, and compare every candidate on the same folds.
# - Parameters act together, and the defaults were not chosen for your data.
# - The winner's CV loss is flattered by the choice and hurt by the smaller training sets. Report
#   it with an interval.
#
# **Save the notebook**, and then run the last cell. It tries the saved file as the grader will,
# and names the file to upload.

# %%
submit()

# %% [markdown]
# # Tuning: what a score is worth once you have chosen by it
#
# A model's **true risk** is its average loss on new data. K-fold cross-validation (CV) estimates
# it: cut the rows into $K$ folds, and score each fold with a model fitted to the others. But we
# rarely stop at one estimate. We try many settings, keep the best, stop training at the best
# moment, and announce that one model beats another.
#
# > **Rows that helped to make a choice can no longer judge it.**
#
# In this lab you will measure how much a score flatters what was chosen by it, repair that, and
# then ask how far the error bars of CV can be trusted. The data are simulated, so we know the true
# risk. Allow 60 to 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import KFold, train_test_split

from foldlab import check, submit
from simulator import noise, practice, simulate, sparse, true_risk
from simulator.learners import LinearOdds

# %% [markdown]
# The loss is the **log loss**: $-\log q$ for a row whose label is 1 and $-\log(1-q)$ for one whose
# label is 0, where $q$ is the predicted chance of a 1. Always saying 50% scores 0.693.
#
# Here is ordinary CV, which you may call or copy. The experiments need tens of thousands of fits,
# so most use `LinearOdds`, a close and very fast relative of logistic regression, and these helpers
# are much quicker than scikit-learn's.


# %%
def mean_loss(y, q):
    q = np.clip(q, 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(q) + (1 - y) * np.log(1 - q))


def fold_loss(fitted, X, y):
    return mean_loss(y, fitted.predict_proba(X)[:, 1])


def fold_errors(model, X, y, k, seed):
    """The log loss of each of k shuffled folds."""
    losses = []
    for valid in np.array_split(np.random.default_rng(seed).permutation(len(y)), k):
        fitted = clone(model).fit(np.delete(X, valid, axis=0), np.delete(y, valid))
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.array(losses)


def cv_error(model, X, y, k, seed):
    return fold_errors(model, X, y, k, seed).mean()


# %% [markdown]
# One dataset proves little, so every experiment draws many. `compare` plots a dot for each, and
# their mean with a bar of two standard errors to either side.


# %%
def mean_and_margin(values):
    """The mean over the first axis, and two of its standard errors."""
    return np.mean(values, axis=0), 2 * np.std(values, axis=0, ddof=1) / np.sqrt(len(values))


def compare(results, axis="log loss"):
    """Plot a dictionary from labels to lists of numbers. The first entry is the reference."""
    _, ax = plt.subplots(figsize=(8, 1 + 0.6 * len(results)), layout="constrained")
    labels = []
    for line, (label, values) in enumerate(results.items()):
        mean, margin = mean_and_margin(values)
        colour = ["black", "tab:orange", "tab:blue"][line]
        if line == 0:
            ax.axvline(mean, color=colour, linestyle="--", linewidth=1)
        ax.plot(values, line + np.linspace(-0.2, 0.2, len(values)), ".", color=colour, alpha=0.35)
        ax.errorbar(mean, line, xerr=margin, fmt="D", color=colour, capsize=6, linewidth=2)
        labels.append(f"{label}\n{mean:.3f}")
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel=axis, ylim=(len(labels) - 0.5, -0.5))
    plt.show()


# %% [markdown]
# ### What your functions must do
#
# - A model is any unfitted scikit-learn-style classifier. Fit it, or a `clone` of it.
# - All data are numpy arrays, of any size and in any row order. Labels are 0 or 1.
# - The folds that give your result are `k` shuffled folds, plain or stratified, which score every
#   row once. The same `seed` must give the same result, and another `seed` other folds.
# - A CV error is the mean of the folds' log losses, or the log loss of all their predictions.
#
# Loops, pandas and scikit-learn's helpers are all welcome: the checks watch what your code does,
# and never read it. `check("name")` runs the public checks. More run after you hand in, on other
# data and against the true risk.

# %% [markdown]
# ## The best of many scores
#
# Take 60 rows whose labels are **coin tosses**, so that no model has a true risk below 0.693. Each
# candidate model looks at three columns of its own. We cross-validate the candidates, keep the best
# and note its score.
#
# Predict before you run the cell: as we try more candidates, what happens to the best CV score,
# and what happens to the winner's true risk?


# %%
class ThreeColumns(LinearOdds):
    """A candidate that uses the three columns from `first` on."""

    def __init__(self, first=0):
        super().__init__()
        self.first = first

    def fit(self, X, y):
        return super().fit(np.asarray(X)[:, self.first : self.first + 3], y)

    def predict_proba(self, X):
        return super().predict_proba(np.asarray(X)[:, self.first : self.first + 3])


candidates = [ThreeColumns(3 * number) for number in range(64)]
tosses = [noise.simulate_labels(60, 3 * 64, seed) for seed in range(24)]
X_new, _ = noise.simulate_labels(2000, 3 * 64, seed=1000)


def coin_risk(fitted):
    """The true risk, when each new label is 1 with chance one half."""
    return mean_loss(0.5, fitted.predict_proba(X_new)[:, 1])


scores = np.array([[cv_error(c, X, y, 5, 0) for c in candidates] for X, y in tosses])
risks = np.array([[coin_risk(clone(c).fit(X, y)) for c in candidates] for X, y in tosses])

counts = [1, 2, 4, 8, 16, 32, 64]
winners = np.column_stack([scores[:, :count].argmin(axis=1) for count in counts])
_, ax = plt.subplots(figsize=(7, 4), layout="constrained")
for table, label, colour in [
    (risks, "the winner's true risk", "black"),
    (scores, "the winner's CV score", "tab:orange"),
]:
    of_winners = np.take_along_axis(table, winners, axis=1)
    ax.errorbar(counts, *mean_and_margin(of_winners), fmt="D-", c=colour, capsize=4, label=label)
ax.axhline(np.log(2), color="grey", linestyle=":", label="the best possible risk")
ax.set(xscale="log", xlabel="candidates tried", ylabel="log loss")
ax.set_xticks(counts, counts)
ax.minorticks_off()
ax.legend()
plt.show()

# %% [markdown] needs="choice_best_of_many"
# **Question `choice_best_of_many`.** With many candidates, the winner's CV score is below the best
# possible risk. Why?
#
# - **a.** Each candidate was trained on its own validation rows.
# - **b.** Among so many candidates, a few have found a real pattern that the others all missed.
# - **c.** Each score is a fair but noisy estimate, and taking the lowest picks out lucky noise.
# - **d.** The folds' models train on fewer rows than the final one.

# %% question="choice_best_of_many"
# BEGIN STARTER
choice_best_of_many = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_best_of_many = "c"
# END SOLUTION

# %% needs="choice_best_of_many"
check("choice_best_of_many")

# %% [markdown] needs="nested_cv_error"
# ## Nested cross-validation
#
# Notice that the true risk even *rose* as the score fell: the winner is the candidate that bets
# most boldly on a pattern that is not there.
#
# The search is part of the training, so it belongs inside the folds. **Nested CV** scores the whole
# recipe "choose by CV, then fit the winner" (Varma and Simon 2006; Cawley and Talbot 2010).
#
# **Question `nested_cv_error`.** `candidates` is a list of models. For each of `k` shuffled *outer*
# folds:
#
# 1. Set the fold aside. On the other rows alone, find each candidate's CV error with `k` *inner*
#    folds, shuffled with any fixed seed or not at all.
# 2. Fit the candidate with the lowest inner error to all of those other rows.
# 3. Score it on the fold that you set aside.
#
# Return the mean of the outer scores.


# %% question="nested_cv_error"
def nested_cv_error(candidates, X, y, k, seed):
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        inner = [cv_error(candidate, X[train], y[train], k, seed) for candidate in candidates]
        winner = clone(candidates[np.argmin(inner)]).fit(X[train], y[train])
        losses.append(fold_loss(winner, X[valid], y[valid]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="nested_cv_error"
check("nested_cv_error")

# %% [markdown] needs="nested_cv_error"
# We try it with 16 candidates. That is 405 fits for each dataset, so allow a little time. The five
# outer models train on 48 rows, and we hold nested CV against the true risk of the recipe on 48.


# %% needs="nested_cv_error"
def search(candidates, X, y):
    """The recipe: choose by CV, and fit the winner."""
    errors = [cv_error(candidate, X, y, 5, 0) for candidate in candidates]
    return clone(candidates[np.argmin(errors)]).fit(X, y)


compare(
    {
        "true risk": [coin_risk(search(candidates[:16], X[:48], y[:48])) for X, y in tosses],
        "best CV score": scores[:, :16].min(axis=1),
        "nested CV": [nested_cv_error(candidates[:16], X, y, 5, 0) for X, y in tosses],
    }
)

# %% [markdown] needs="choice_nested"
# **Question `choice_nested`.** In nested CV, the five outer folds often have five different
# winners. Which model do you deploy?
#
# - **a.** The winner of one more search, on all the rows. Nested CV has scored that recipe.
# - **b.** The fold's winner with the lowest outer score. That score is then its estimated risk.
# - **c.** None: when the winners differ, the nested estimate is invalid.
# - **d.** The winner with the lowest inner score, and that score is its estimated risk.

# %% question="choice_nested"
# BEGIN STARTER
choice_nested = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_nested = "a"
# END SOLUTION

# %% needs="choice_nested"
check("choice_nested")

# %% [markdown] needs="early_stopping_cv_error"
# ## Early stopping is a search too
#
# Boosting adds trees one at a time. **Early stopping** watches the loss on some *stop rows*, and
# keeps the number of trees at which it was lowest. This wrapper does it with LightGBM.

# %% needs="early_stopping_cv_error"
import inspect

from lightgbm import LGBMClassifier, early_stopping


class StoppedTrees(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, *, X_stop, y_stop):
        trees = LGBMClassifier(
            learning_rate=0.3, num_leaves=4, min_child_samples=5, n_jobs=1, verbose=-1
        )
        if "eval_X" in inspect.signature(trees.fit).parameters:  # LightGBM 4.7 and later
            stop_rows = {"eval_X": X_stop, "eval_y": y_stop}
        else:
            stop_rows = {"eval_set": [(X_stop, y_stop)]}
        self.trees_ = trees.fit(X, y, **stop_rows, callbacks=[early_stopping(10, verbose=False)])
        self.classes_ = self.trees_.classes_
        return self

    def predict_proba(self, X):
        return self.trees_.predict_proba(X)


# %% [markdown] needs="early_stopping_cv_error"
# In CV, the validation fold is lying right there, and it is tempting to use it as the stop rows.
# We try that on 120 rows from a world with a real signal, with ten folds. The true risk is that of
# the models that were scored.
#
# Predict: no tree is fitted to a validation row. Is the estimate honest?


# %% needs="early_stopping_cv_error"
def stop_on_the_scored_fold(X, y):
    """The CV error, and the true risk of one of its models."""
    losses = []
    for train, valid in KFold(10, shuffle=True, random_state=0).split(X):
        fitted = StoppedTrees().fit(X[train], y[train], X_stop=X[valid], y_stop=y[valid])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses), true_risk(fitted)


samples = [simulate(120, seed) for seed in range(100, 118)]
tempting, tempting_risks = np.transpose([stop_on_the_scored_fold(X, y) for X, y in samples])
compare({"true risk": tempting_risks, "stopped on\nthe scored fold": tempting})

# %% [markdown] needs="early_stopping_cv_error"
# Each number of trees is a candidate, and the fold reported the best of their scores. With only 12
# rows in a fold, there is a lot of luck to choose from.
#
# **Question `early_stopping_cv_error`.** Repair the function. In each fold, set aside a **random**
# share `stop_fraction` of the training rows, to within a row, as stop rows. Fit once, to the
# remaining training rows, with `fit(..., X_stop=..., y_stop=...)`. Score that model on the fold.


# %% question="early_stopping_cv_error"
def early_stopping_cv_error(model, X, y, stop_fraction, k, seed):
    # BEGIN STARTER
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train], X_stop=X[valid], y_stop=y[valid])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fit, stop = train_test_split(train, test_size=stop_fraction, random_state=seed)
        fitted = clone(model).fit(X[fit], y[fit], X_stop=X[stop], y_stop=y[stop])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="early_stopping_cv_error"
check("early_stopping_cv_error")

# %% [markdown] needs="early_stopping_cv_error"
# Your models fit 86 rows and stop on 22, so we hold your estimate against the true risk of those.

# %% needs="early_stopping_cv_error"
fresh = [simulate(108, seed) for seed in range(30)]
stopped = [StoppedTrees().fit(X[:86], y[:86], X_stop=X[86:], y_stop=y[86:]) for X, y in fresh]
compare(
    {
        "true risk": [true_risk(fitted) for fitted in stopped],
        "stopped on\nthe scored fold": tempting,
        "yours": [early_stopping_cv_error(StoppedTrees(), X, y, 0.2, 10, 0) for X, y in samples],
    }
)

# %% [markdown] needs="covariance_optimism"
# ## How optimistic is training error?
#
# Fitting is the largest search of all, and training error is its winning score. We can say exactly
# how much it flatters. Hold the $N$ rows of $X$ **fixed**, and imagine drawing their labels again
# and again. The **in-sample error** is a fitted model's expected loss on fresh labels *at those
# same rows*. (It is not the true risk, which has new rows too.) The **optimism** is the amount by
# which that exceeds the training error, on average.
#
# Write the log loss of a row as $-\log(1-q) - y \operatorname{logit} q$, where
# $\operatorname{logit} q = \log\frac{q}{1-q}$. Only the last term holds the label. With the row's
# own label it averages $E[y \operatorname{logit} q]$, and with a fresh one
# $E[y]\,E[\operatorname{logit} q]$. The difference is a covariance:
#
# $$\text{optimism} = \frac1N \sum_{i=1}^N \operatorname{Cov}(\operatorname{logit} q_i,\; y_i).$$
#
# So training error flatters a model by as much as each prediction follows its own label. You may
# have met $\frac2N \sum_i \operatorname{Cov}(\hat y_i, y_i)$. That is the form for *squared* error,
# and is wrong for log loss.
#
# **Question `covariance_optimism`.** `Y` and `Q` both have the shape `(draws, N)`. `Y[r, i]` is the
# label of row `i` in draw `r`. `Q[r, i]` is the probability, strictly between 0 and 1, that the
# model fitted to that draw gives to that row. Estimate each row's covariance across the draws
# (dividing by their number, or by one less), and return the optimism.


# %% question="covariance_optimism"
def covariance_optimism(Q, Y):
    # BEGIN SOLUTION
    logits = np.log(Q / (1 - Q))
    covariances = np.mean((logits - logits.mean(axis=0)) * (Y - Y.mean(axis=0)), axis=0)
    return covariances.mean()
    # END SOLUTION


# %% needs="covariance_optimism"
check("covariance_optimism")

# %% [markdown] needs="covariance_optimism"
# We know each row's true chance $p$, so we can also measure the optimism directly. We fit models
# with more and more columns to 100 rows. Past the sixth, the columns are pure noise.
#
# Predict: does a useless column add to the optimism?

# %% needs="covariance_optimism"
rng = np.random.default_rng(0)
X, _ = simulate(100, rng)
p = practice.probability(X)
X = np.column_stack([X, rng.standard_normal((100, 30))])
Y = rng.binomial(1, p, size=(300, 100))

widths, gaps, yours, squared_form = [1, 5, 10, 20, 30, 40], [], [], []
for width in widths:
    Q = np.array([LinearOdds().fit(X[:, :width], y).predict_proba(X[:, :width])[:, 1] for y in Y])
    gaps.append([mean_loss(p, q) - mean_loss(y, q) for q, y in zip(Q, Y, strict=True)])
    yours.append(covariance_optimism(Q, Y))
    squared_form.append(2 * np.mean(Q * (Y - p)))

_, ax = plt.subplots(figsize=(7, 4), layout="constrained")
measured = mean_and_margin(np.transpose(gaps))
ax.errorbar(widths, *measured, fmt="D", c="black", capsize=6, label="in-sample − training error")
ax.plot(widths, yours, color="tab:blue", label="your covariance")
ax.plot(widths, squared_form, "--", color="tab:orange", label="the form for squared error")
ax.set(xlabel="columns used", ylabel="optimism of the training log loss")
ax.legend()
plt.show()

# %% [markdown] needs="covariance_optimism choice_optimism"
# **Question `choice_optimism`.** What does the plot say about the columns of pure noise?
#
# - **a.** They add no optimism, since a column of pure noise has no covariance with fresh labels.
# - **b.** Each adds about the same optimism, since it lets predictions follow their own labels.
# - **c.** They lower the optimism, since they make the model worse.
# - **d.** They add optimism only once there are more columns than rows.

# %% question="choice_optimism" needs="covariance_optimism"
# BEGIN STARTER
choice_optimism = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_optimism = "b"
# END SOLUTION

# %% needs="covariance_optimism choice_optimism"
check("choice_optimism")

# %% [markdown] needs="corrected_se"
# ## Is one model really better?
#
# To compare two models, score both on the **same** splits and take the $J$ differences, so that an
# easy or hard split cancels out. If the differences were independent, their mean would have the
# standard error $\sqrt{s^2/J}$, where $s^2$ is their sample variance. You could then make it as
# small as you liked, by splitting the same rows again and again.
#
# They are not independent, since all come from one dataset. Nadeau and Bengio (2003) proposed a
# rough correction, in which $n_\text{train}$ and $n_\text{valid}$ count the rows of one split:
#
# $$\text{corrected SE} = \sqrt{\Big(\frac1J + \frac{n_\text{valid}}{n_\text{train}}\Big)\, s^2}.$$
#
# **Question `corrected_se`.** Return this for an array of $J \ge 2$ differences. The sample
# variance divides by $J - 1$.


# %% question="corrected_se"
def corrected_se(differences, n_train, n_valid):
    # BEGIN SOLUTION
    return np.sqrt((1 / len(differences) + n_valid / n_train) * np.var(differences, ddof=1))
    # END SOLUTION


# %% needs="corrected_se"
check("corrected_se")

# %% [markdown] needs="corrected_se"
# To test it we need two learners that are **equally good**, on average over datasets. Here the
# label depends on two columns in just the same way, and each learner sees one of them, among three
# columns of its own. We repeat 5-fold CV with new shuffles, and declare a winner when the mean
# difference is more than two standard errors from 0. With independent differences that would
# happen for about 5% of datasets (12% at $J = 5$, where $s$ is itself noisy).
#
# Predict: what do more repeats do to the number of false winners?

# %% needs="corrected_se"
rng = np.random.default_rng(0)
differences = []
for _ in range(100):
    X = rng.standard_normal((100, 6))
    y = rng.binomial(1, 1 / (1 + np.exp(-X[:, 0] - X[:, 3])))
    one, other = (
        np.concatenate([fold_errors(ThreeColumns(first), X, y, 5, seed) for seed in range(8)])
        for first in (0, 3)
    )
    differences.append(one - other)

sizes = [5, 10, 20, 40]
_, ax = plt.subplots(figsize=(7, 4), layout="constrained")
for standard_error, label, colour in [
    (lambda d: d.std(ddof=1) / np.sqrt(len(d)), "usual standard error", "tab:orange"),
    (lambda d: corrected_se(d, 80, 20), "corrected", "tab:blue"),
]:
    alarms = [[abs(d[:J].mean()) > 2 * standard_error(d[:J]) for J in sizes] for d in differences]
    ax.errorbar(sizes, *mean_and_margin(alarms), fmt="D-", c=colour, capsize=4, label=label)
ax.axhline(0.05, color="black", linestyle="--", label="promised")
ax.set(xlabel="differences, J", ylabel="share of datasets with a false winner", xticks=sizes)
ax.legend()
plt.show()

# %% [markdown] needs="corrected_se choice_repeats"
# **Question `choice_repeats`.** Why do more repeats give *more* false winners with the usual
# standard error?
#
# - **a.** The models overfit more with each repeat.
# - **b.** The mean difference grows with each repeat.
# - **c.** One of the two learners is truly better, and more repeats give the test power to show it.
# - **d.** The standard error shrinks toward 0, but this dataset's luck stays in every repeat.

# %% question="choice_repeats" needs="corrected_se"
# BEGIN STARTER
choice_repeats = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_repeats = "d"
# END SOLUTION

# %% needs="corrected_se choice_repeats"
check("choice_repeats")

# %% [markdown] needs="miss_rate"
# ## Does the usual interval cover?
#
# Even for one model, and with no tuning at all, people report the interval
#
# $$\text{mean of the } K \text{ fold errors} \;\pm\; z \cdot \frac{s}{\sqrt K},$$
#
# where $s$ is the sample standard deviation of the fold errors (dividing by $K - 1$). With
# $z = 1.645$ it claims to miss the true risk 10% of the time. We can count.
#
# **Question `miss_rate`.** `errors` has one row for each dataset and one column for each fold.
# `risks` has, for each dataset, the true risk of the model fitted to all of it. Return the share of
# datasets, from 0 to 1, whose interval does **not** contain their own true risk.


# %% question="miss_rate"
def miss_rate(errors, risks, z):
    # BEGIN SOLUTION
    standard_errors = errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
    return np.mean(np.abs(errors.mean(axis=1) - risks) > z * standard_errors)
    # END SOLUTION


# %% needs="miss_rate"
check("miss_rate")

# %% [markdown] needs="miss_rate"
# We run 10-fold CV in two worlds. One is comfortable: 500 rows, 10 features and a linear model. The
# other follows Bates, Hastie and Tibshirani (2023): 90 rows, 1,000 features of which four matter,
# and a model that must pick them out. With only ten folds, $s$ is itself noisy, so we give the
# interval the benefit of Student's $t$, and use 1.833 in place of 1.645.
#
# Predict the two miss rates. The cell takes about 15 seconds.


# %% needs="miss_rate"
def coverage_experiment(ax, title, model, datasets, risk_of):
    errors, risks = [], []
    for X, y in datasets:
        errors.append(fold_errors(model, X, y, 10, 0))
        risks.append(risk_of(clone(model).fit(X, y)))
    errors, risks = np.array(errors), np.array(risks)
    rate = miss_rate(errors, risks, 1.833)
    margin = 2 * np.sqrt(rate * (1 - rate) / len(risks))
    gaps, reach = errors.mean(axis=1) - risks, 1.833 * errors.std(axis=1, ddof=1) / np.sqrt(10)
    for place, at in enumerate(np.argsort(gaps)):
        colour = "tab:orange" if abs(gaps[at]) > reach[at] else "tab:blue"
        ax.plot([place, place], [gaps[at] - reach[at], gaps[at] + reach[at]], color=colour)
    ax.axhline(0, color="black", linestyle="--")
    ax.set(title=f"{title}\nmisses {rate:.0%} ± {margin:.0%}", xlabel="datasets, sorted")


_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
datasets = (simulate(500, seed) for seed in range(200))
coverage_experiment(left, "500 rows, 10 features", LinearOdds(), datasets, true_risk)
datasets = (sparse.simulate(90, seed) for seed in range(60))
coverage_experiment(right, "90 rows, 1,000 features", sparse.lasso(), datasets, sparse.true_risk)
left.set_ylabel("90% interval − true risk (orange: a miss)")
plt.show()

# %% [markdown] needs="miss_rate choice_coverage"
# **Question `choice_coverage`.** What is the main trouble with the intervals on the right?
#
# - **a.** They are biased: the folds' models see fewer rows, so nearly all misses are on one side.
# - **b.** They are too narrow: the folds share training rows, so their errors move together.
# - **c.** They are too wide to say anything about the true risk.
# - **d.** There is none: the miss rate is within two standard errors of 10%.

# %% question="choice_coverage" needs="miss_rate"
# BEGIN STARTER
choice_coverage = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_coverage = "b"
# END SOLUTION

# %% needs="miss_rate choice_coverage"
check("choice_coverage")

# %% [markdown]
# ## Your turn to review

# %% [markdown] prompt="written_report"
# **Written answer `written_report`**
#
# A draft paper says: "We tried 200 settings of LightGBM on our 150 patients by 10-fold CV, stopping
# each fit early on its validation fold. The best setting has a log loss of 0.48, with a 90%
# interval of 0.46 to 0.50 from the spread of its ten folds."
#
# Give two separate reasons why 0.48 is probably too low, and one why the interval would be
# doubtful even without them. What should the authors do? Write four to six sentences.

# %% [markdown] question="written_report" points=3
# First, 0.48 is the lowest of 200 noisy scores, so it includes the winner's luck on these folds.
# Second, each fit chose its number of trees on the very fold that scored it, which is another
# search on only 15 rows. The interval treats the ten fold errors as independent, but their models
# share most of their training rows, so it tends to be too narrow. The authors should use nested CV,
# with the search and the stop rows both inside each outer fold's training rows, or else score the
# final model once on patients who were never used. They should call any fold-based interval rough.

# %% [markdown] guide="written_report"
# - Half a point: the best of 200 scores is optimistic.
# - Half a point: the scored fold also chose when to stop.
# - 1 point: the fold errors are dependent (shared training rows), so the interval is too narrow.
#   Half for "too narrow" or "few folds" with no mention of dependence.
# - 1 point: nested CV or an untouched test set, with **both** choices kept away from the scored
#   rows. Half if only one of them is moved.

# %% [markdown]
# Save the notebook, then run the last cell to see what you are handing in.

# %%
submit()

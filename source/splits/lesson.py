# %% [markdown]
# # Splits: test the model the way it will be used
#
# A model's **true risk** is its average loss on the data that it meets once it is in use, in
# *deployment*. K-fold cross-validation (CV) estimates that from the data in hand: shuffle the rows,
# cut them into $K$ folds, and score each fold with a model fitted to the others.
#
# So CV is a rehearsal, in which the validation rows play the part of the future. Shuffling
# rehearses one particular future: more rows just like these, drawn independently, from the same
# people, at the same time, with the same columns filled in. Few models get that future.
#
# > **The validation rows must stand to the training rows as deployment will.**
#
# You will see five ways in which this fails, in simulated worlds where we know the true risk, and
# write the estimate that fits each. Then you will take your tools to real data. Allow 60 to 90
# minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, KFold

from foldlab import check, submit
from simulator import ages, drift, hindsight, rare, visits

# %% [markdown]
# Here is ordinary shuffled CV, which you may call or copy. The loss is the **log loss**: $-\log q$
# for a row whose label is 1 and $-\log(1-q)$ for one whose label is 0, where $q$ is the predicted
# chance of a 1. Lower is better, and always saying 50% scores 0.693.


# %%
def fold_loss(fitted, X, y):
    return log_loss(y, fitted.predict_proba(X), labels=[0, 1])


def shuffled_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)


trees = LGBMClassifier(n_estimators=30, num_leaves=8, n_jobs=1, verbose=-1)
logistic = LogisticRegression(solver="liblinear")

# %% [markdown]
# One dataset proves little, because an estimate is noisy. Each experiment draws a dozen or
# more, and `compare` plots a dot for each, and their mean with a bar of two standard errors to
# either side. The first line is the true risk of the model fitted to the whole dataset. CV's models
# get fewer rows than that one, so even an honest estimate may sit a little to one side.

# %%
SEEDS = range(12)


def compare(results):
    """Plot a dictionary from labels to lists of losses. The first entry is the reference."""
    _, ax = plt.subplots(figsize=(8, 1 + 0.6 * len(results)), layout="constrained")
    labels = []
    for line, (label, values) in enumerate(results.items()):
        mean, margin = np.mean(values), 2 * np.std(values, ddof=1) / np.sqrt(len(values))
        colour = ["black", "tab:orange", "tab:blue", "tab:green"][line]
        if line == 0:
            ax.axvline(mean, color=colour, linestyle="--", linewidth=1)
        ax.plot(values, line + np.linspace(-0.2, 0.2, len(values)), ".", color=colour, alpha=0.35)
        ax.errorbar(mean, line, xerr=margin, fmt="D", color=colour, capsize=6, linewidth=2)
        labels.append(f"{label}\n{mean:.3f}")
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="log loss", ylim=(len(labels) - 0.5, -0.5))
    plt.show()


# %% [markdown]
# ### What all your functions must do
#
# - `model` is any unfitted scikit-learn-style classifier. Fit it, or a `clone` of it, in each fold.
# - `X` and `y` are numpy arrays of any size, in any row order. Labels are 0 or 1. Your functions
#   are also tried on data that are laid out differently from this notebook's.
# - Unless the question says otherwise, use `k` shuffled folds, plain or stratified. Score every row
#   once, with a model fitted to all the other folds. The same `seed` must give the same result, and
#   another `seed` other folds.
# - Return the mean of the folds' log losses, or the log loss of all their predictions together.
#   Leave no fold out. Fits that you only print do no harm.
#
# Loops, pandas and scikit-learn's helpers are all welcome: the checks watch which rows reach the
# model, and never read your code. `check("name")` runs the public checks. More run after you hand
# in, and they also hold your estimates against the true risk.

# %% [markdown] needs="grouped_cv_error"
# ## Rows that belong together
#
# A clinic has records of 80 patients, with two to eight visits each, and wants a model for **new
# patients**. A patient's measurements barely change between visits. Some patients are also frailer
# than others, for reasons that no column records.
#
# Predict before you run the cell: will shuffled CV land above the true risk, below it, or on it?

# %% needs="grouped_cv_error"
clinics = [visits.simulate(80, seed) for seed in SEEDS]
visit_results = {
    "true risk": [visits.true_risk(clone(trees).fit(X, y)) for X, y, _ in clinics],
    "shuffled CV": [shuffled_cv_error(trees, X, y, 5, 0) for X, y, _ in clinics],
}
compare(visit_results)

# %% [markdown] needs="grouped_cv_error"
# After a shuffle, nearly every validation row has a visit of the same patient among the training
# rows. The trees recognise the patient by their measurements and recall how they fared. With a new
# patient there is nothing to recall.
#
# **Question `grouped_cv_error`.** Write K-fold CV that keeps each group whole. `groups` is an array
# with each row's group.
#
# - Share the groups out among `k` folds, so that all rows of a group are in one fold and no fold is
#   empty. The folds need not be equal in size. Within a fold, every row counts equally.
# - Groups may differ in size, their rows need not be next to each other, and their ids may be any
#   numbers or strings.
# - The same `seed` must give the same result. Folds that do not depend on the seed are fine here.


# %% question="grouped_cv_error"
def grouped_cv_error(model, X, y, groups, k, seed):
    # BEGIN SOLUTION
    ids = np.random.default_rng(seed).permutation(np.unique(groups))
    losses = []
    for held_out in np.array_split(ids, k):
        valid = np.isin(groups, held_out)
        fitted = clone(model).fit(X[~valid], y[~valid])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="grouped_cv_error"
check("grouped_cv_error")

# %% needs="grouped_cv_error"
visit_results["grouped CV"] = [grouped_cv_error(trees, X, y, g, 5, 0) for X, y, g in clinics]
compare(visit_results)

# %% [markdown] needs="choice_groups"
# **Question `choice_groups`.** Another clinic has data of the same kind. It will use its model
# only at **further visits of the patients already in its records**, and nothing changes over time.
# Which estimate suits it?
#
# - **a.** Grouped CV: rows that depend on each other must never be split, whatever the use.
# - **b.** Shuffled CV: in use, too, the model has trained on the patient's other visits.
# - **c.** The training error: the model has already seen these patients.
# - **d.** Either kind of CV: they estimate the same risk, and differ only in noise.

# %% question="choice_groups"
# BEGIN STARTER
choice_groups = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_groups = "b"
# END SOLUTION

# %% needs="choice_groups"
check("choice_groups")

# %% [markdown] needs="forward_cv_error"
# ## Time
#
# A bank predicts fraud. Fraudsters adapt, so the link between features and label **drifts**.
# The records run from time 0 to time 1, the time is one of the features, and the model will be used
# from time 1 to 1.2.
#
# Predict: shuffled CV scores each row with a model that has seen both the week before and the week
# after. Is that easier or harder than the job that the model will have?

# %% needs="forward_cv_error"
banks = [drift.simulate(600, seed) for seed in SEEDS]
drift_results = {
    "true risk": [drift.true_risk(clone(trees).fit(X, y), 1.0, 1.2) for X, y, _ in banks],
    "shuffled CV": [shuffled_cv_error(trees, X, y, 5, 0) for X, y, _ in banks],
}
compare(drift_results)

# %% [markdown] needs="forward_cv_error"
# **Forward CV** rehearses the real job, which is to train on the past and predict what comes next.
# With `k = 4`:
#
# | | block 1 | block 2 | block 3 | block 4 | block 5 |
# |---|---|---|---|---|---|
# | fold 1 | train | **score** | | | |
# | fold 2 | train | train | **score** | | |
# | fold 3 | train | train | train | **score** | |
# | fold 4 | train | train | train | train | **score** |
#
# **Question `forward_cv_error`.** `times` is an array with each row's time. The times are distinct
# numbers, which need not be evenly spaced or be a column of `X`, and the rows arrive in any order.
#
# - Put the rows in time order and cut them into `k + 1` consecutive blocks with near-equal
#   **numbers of rows**. Every row is in a block. Leftover rows may go to any blocks, so sizes may
#   differ by up to `k`.
# - Score each of the last `k` blocks with a model fitted to **all** earlier rows, and average.


# %% question="forward_cv_error"
def forward_cv_error(model, X, y, times, k):
    # BEGIN SOLUTION
    blocks = np.array_split(np.argsort(times), k + 1)
    losses = []
    for number in range(1, k + 1):
        train, valid = np.concatenate(blocks[:number]), blocks[number]
        fitted = clone(model).fit(X[train], y[train])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="forward_cv_error"
check("forward_cv_error")

# %% needs="forward_cv_error"
drift_results["forward CV"] = [forward_cv_error(trees, X, y, t, 4) for X, y, t in banks]
compare(drift_results)

# %% [markdown] needs="forward_cv_error"
# Forward CV lands close, though nothing makes it exact. Its models have shorter histories than the
# final one, and it can only measure the drift that has already happened.

# %% [markdown] needs="choice_time"
# **Question `choice_time`.** A colleague sorts drifting data by time and runs `KFold(5)` *without*
# shuffling, so that each fold is one stretch of time. Does that rehearse predicting the future?
#
# - **a.** Yes: no two folds overlap in time.
# - **b.** Yes, and better than forward CV does, since every model gets four fifths of the rows.
# - **c.** No: some rows are both trained on and scored by the same model.
# - **d.** No: most of the models train on rows later than those that they score.

# %% question="choice_time"
# BEGIN STARTER
choice_time = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_time = "d"
# END SOLUTION

# %% needs="choice_time"
check("choice_time")

# %% [markdown] needs="oversampled_cv_error"
# ## Oversampling
#
# When 1s are rare, people often **oversample**: they add random copies of the rare rows until the
# two labels are equally common. The analyst below does that first, and then cross-validates. In
# deployment, about one label in eight is still a 1.
#
# Predict: where do the copies of one rare row end up after the shuffle?


# %% needs="oversampled_cv_error"
def oversample(X, y, seed):
    """All the rows, and random copies of those labelled 1 until there are as many 1s as 0s."""
    ones = np.flatnonzero(y == 1)
    copies = np.random.default_rng(seed).choice(ones, max(len(y) - 2 * len(ones), 0))
    rows = np.concatenate([np.arange(len(y)), copies])
    return X[rows], y[rows]


# %% needs="oversampled_cv_error"
samples = [rare.simulate(400, seed) for seed in SEEDS]
balanced = [oversample(X, y, 0) for X, y in samples]
rare_results = {
    "true risk": [rare.true_risk(clone(trees).fit(X, y)) for X, y in balanced],
    "oversample, then split": [shuffled_cv_error(trees, X, y, 5, 0) for X, y in balanced],
}
compare(rare_results)

# %% [markdown] needs="oversampled_cv_error"
# Two things went wrong. The model was scored on copies of its own training rows, and half of the
# validation labels were 1, which deployment will never see.
#
# **Question `oversampled_cv_error`.** Repair the function, so that it estimates the risk of the
# recipe "oversample, then fit". Each model must still train on oversampled rows, with the labels
# equally common (or nearly so, if you copy all rare rows equally often). Each original row is
# scored once, by a model that saw no copy of it. The rare label is always 1.


# %% question="oversampled_cv_error"
def oversampled_cv_error(model, X, y, k, seed):
    # BEGIN STARTER
    X, y = oversample(X, y, seed)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(*oversample(X[train], y[train], seed))
        losses.append(fold_loss(fitted, X[valid], y[valid]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="oversampled_cv_error"
check("oversampled_cv_error")

# %% needs="oversampled_cv_error"
rare_results["yours"] = [oversampled_cv_error(trees, X, y, 5, 0) for X, y in samples]
rare_results["true risk with\nno oversampling"] = [
    rare.true_risk(clone(trees).fit(X, y)) for X, y in samples
]
compare(rare_results)

# %% [markdown] needs="oversampled_cv_error choice_oversampling"
# **Question `choice_oversampling`.** The last line of the plot is the same learner without any
# oversampling. What did oversampling do to the true log loss here?
#
# - **a.** It raised it: the model learned that 1s are more common than they are.
# - **b.** It lowered it: the model had more 1s to learn from.
# - **c.** Nothing: copies hold no new information, so the model is the same.
# - **d.** It raised it, but only because copies leaked into the validation folds.

# %% question="choice_oversampling" needs="oversampled_cv_error"
# BEGIN STARTER
choice_oversampling = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_oversampling = "a"
# END SOLUTION

# %% needs="oversampled_cv_error choice_oversampling"
check("choice_oversampling")

# %% [markdown] needs="weighted_cv_error"
# ## A sample unlike deployment
#
# A study recruited its volunteers on a campus, and 20% of them are old. The model will be used in a
# hospital, where 70% are. Symptoms say less about old people, so their rows are harder to predict.
# The last column of `X` is 1 for the old.
#
# Predict: the rows are independent and nothing leaks. Is shuffled CV right this time?

# %% needs="weighted_cv_error"
studies = [ages.simulate(1000, seed) for seed in range(30)]
age_results = {
    "true risk": [ages.true_risk(clone(logistic).fit(X, y)) for X, y in studies],
    "shuffled CV": [shuffled_cv_error(logistic, X, y, 5, 0) for X, y in studies],
}
compare(age_results)

# %% [markdown] needs="weighted_cv_error"
# CV is right about the campus. No way of splitting can turn a campus into a hospital, but we can
# **count** the rows differently. Give each row the weight
#
# $$w = \frac{\text{share of its kind in deployment}}{\text{share of its kind in the sample}},$$
#
# about $0.7/0.2$ for the old and $0.3/0.8$ for the young, and replace the mean of the rows' losses
# $\ell_i$ by the weighted mean $\sum_i w_i \ell_i \,/ \sum_i w_i$.
#
# **Question `weighted_cv_error`.** Write shuffled K-fold CV that returns the weighted mean loss,
# either over all rows or within each fold and then averaged. `weights` is an array of one positive
# number per row, on any scale. Use the weights **only to score**: fit the model without them, as
# the one that we deploy was fitted.


# %% question="weighted_cv_error"
def weighted_cv_error(model, X, y, weights, k, seed):
    # BEGIN SOLUTION
    q = np.empty(len(y))
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        q[valid] = clone(model).fit(X[train], y[train]).predict_proba(X[valid])[:, 1]
    return log_loss(y, q, sample_weight=weights)
    # END SOLUTION


# %% needs="weighted_cv_error"
check("weighted_cv_error")


# %% needs="weighted_cv_error"
def hospital_weights(X):
    old = X[:, -1] == 1
    return np.where(old, 0.7 / old.mean(), 0.3 / (1 - old.mean()))


age_results["weighted CV"] = [
    weighted_cv_error(logistic, X, y, hospital_weights(X), 5, 0) for X, y in studies
]
compare(age_results)

# %% [markdown] needs="weighted_cv_error choice_weights"
# **Question `choice_weights`.** Weighted CV lands near the true risk, but its dots are more
# scattered than those of shuffled CV. Why?
#
# - **a.** The weights let the validation rows leak into training.
# - **b.** Its models are fitted to fewer rows, so their predictions vary more between datasets.
# - **c.** Most of the weight rests on the few old people, so it acts like a smaller sample.
# - **d.** The weights do not add up to 1.

# %% question="choice_weights" needs="weighted_cv_error"
# BEGIN STARTER
choice_weights = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_weights = "c"
# END SOLUTION

# %% needs="weighted_cv_error choice_weights"
check("choice_weights")

# %% [markdown] needs="column_cv_errors"
# ## A column from the future
#
# A hospital wants to predict, **on admission**, who has an infection. It trains on records as they
# stand at discharge.
#
# Predict: every row is a different patient, from the right hospital. What could still go wrong?

# %% needs="column_cv_errors"
records = [hindsight.simulate(500, seed) for seed in SEEDS]
compare(
    {
        "true risk": [hindsight.true_risk(clone(logistic).fit(X, y)) for X, y in records],
        "shuffled CV": [shuffled_cv_error(logistic, X, y, 5, 0) for X, y in records],
    }
)

# %% [markdown] needs="column_cv_errors"
# CV promises an excellent model, and the real one is worse than a coin. No split can help, since
# the fault is in every row: some column is filled in only **after** the outcome is known. A quick
# way to find suspects is to ask how well each column predicts the label all by itself.
#
# **Question `column_cv_errors`.** Return a list or array with one number for each column of `X`, in
# the columns' order: the shuffled K-fold CV error of `model` when it is given **only that column**.
# A model needs a table, so give it shape `(rows, 1)`. `X` may hold integers, or missing values:
# keep those rows, and leave the gaps to the model.


# %% question="column_cv_errors"
def column_cv_errors(model, X, y, k, seed):
    # BEGIN SOLUTION
    return [shuffled_cv_error(model, X[:, [j]], y, k, seed) for j in range(X.shape[1])]
    # END SOLUTION


# %% needs="column_cv_errors"
check("column_cv_errors")


# %% needs="column_cv_errors"
def plot_columns(names, errors, y):
    _, ax = plt.subplots(figsize=(8, 1.2 + 0.22 * len(names)), layout="constrained")
    labels = [f"{name}  {error:.3f}" for name, error in zip(names, errors, strict=True)]
    ax.barh(labels, np.asarray(errors))
    no_features = log_loss(y, np.full(len(y), y.mean()))
    ax.axvline(no_features, color="black", linestyle="--")
    ax.set_xlabel("CV log loss with this column alone (dashed: with no column at all)")
    ax.invert_yaxis()
    plt.show()


X, y = records[0]
plot_columns(hindsight.COLUMNS, column_cv_errors(logistic, X, y, 5, 0), y)

# %% [markdown] needs="column_cv_errors"
# Antibiotics are given *because* an infection was found. On admission everyone's dose is still 0,
# so the model declares everyone well. The plot only raises the suspicion, as an honest column can
# be strong too. What settles it is knowing **when** the column is recorded. Without the dose, CV
# looks worse and the model is much better:

# %% needs="column_cv_errors"
known = [0, 1, 2, 3]
on_admission = [(X[:, known], y) for X, y in records]
compare(
    {
        "true risk": [hindsight.true_risk(clone(logistic).fit(*d), known) for d in on_admission],
        "shuffled CV": [shuffled_cv_error(logistic, X, y, 5, 0) for X, y in on_admission],
    }
)

# %% [markdown]
# ## Real data: the RAND Health Insurance Experiment
#
# In the 1970s, RAND assigned families to health insurance plans at random and followed them for up
# to five years. Each row is one person in one year. An insurer wants to predict, at the **start of
# a year** and for **people it has never insured**, whether they will have any medical spending:
# `binexp`. The person's id is `zper`. The data are in the public domain, and `data/randhie.txt`
# gives their source and describes the columns.
#
# There is no true risk to look up now. You have only your reasoning about deployment.

# %%
rand = pd.read_csv("data/randhie.csv")
print(f"{len(rand):,} rows on {rand['zper'].nunique():,} people")
rand.head(7)

# %% [markdown] needs="column_cv_errors"
# First screen the columns. A small tree will do, and copes with the few missing values.

# %% needs="column_cv_errors"
from sklearn.tree import DecisionTreeClassifier

columns = rand.drop(columns=["zper", "binexp"])
spent = rand["binexp"].to_numpy()
small_tree = DecisionTreeClassifier(max_depth=2, random_state=0)
plot_columns(columns.columns, column_cv_errors(small_tree, columns.to_numpy(), spent, 3, 0), spent)

# %% [markdown] needs="column_cv_errors choice_giveaway"
# **Question `choice_giveaway`.** One column stands out. Look it up in `data/randhie.txt`. What
# should the insurer do with it?
#
# - **a.** Keep it: its CV error was measured on held-out rows, so it is honest.
# - **b.** Keep it, but split by person, which stops it from leaking.
# - **c.** Drop it: any column that predicts much better than the rest is a leak.
# - **d.** Drop it: it is not known until the year is over.

# %% question="choice_giveaway" needs="column_cv_errors"
# BEGIN STARTER
choice_giveaway = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_giveaway = "d"
# END SOLUTION

# %% needs="column_cv_errors choice_giveaway"
check("choice_giveaway")

# %% [markdown]
# Now choose between two models, one with small trees and one with large ones, on the 19 other
# features. We score both with shuffled folds, and with folds that keep each person whole
# (scikit-learn's `GroupKFold`). Predict: which model will each kind of CV prefer? The cell takes
# about 15 seconds.

# %%
from sklearn.model_selection import cross_val_score

X = rand.drop(columns=["zper", "binexp", "meddol"]).to_numpy()
y = rand["binexp"].to_numpy()
schemes = {
    "shuffled folds": list(KFold(4, shuffle=True, random_state=0).split(X)),
    "folds by person": list(GroupKFold(4).split(X, y, rand["zper"])),
}

_, ax = plt.subplots(figsize=(7, 4), layout="constrained")
for (label, folds), colour in zip(schemes.items(), ["tab:orange", "tab:blue"], strict=True):
    models = [LGBMClassifier(num_leaves=leaves, n_jobs=1, verbose=-1) for leaves in (15, 127)]
    losses = np.array([-cross_val_score(m, X, y, cv=folds, scoring="neg_log_loss") for m in models])
    means, margins = losses.mean(axis=1), 2 * losses.std(axis=1, ddof=1) / np.sqrt(4)
    ax.errorbar([0, 1], means, margins, fmt="D-", color=colour, capsize=6, label=label)
    print(f"{label}: {means[0]:.3f} with 15 leaves, {means[1]:.3f} with 127")
ax.set_xticks([0, 1], ["15 leaves", "127 leaves"])
ax.set(xlim=(-0.4, 1.4), ylabel="CV log loss, with two rough standard errors")
ax.legend()
plt.show()

# %% [markdown] prompt="written_rand"
# **Written answer `written_rand`**
#
# Which of the two models should the insurer use, and about what log loss should it expect? Explain
# why the two kinds of CV rank the models differently. Then name one way in which even the better
# estimate could still be too hopeful for an insurer today. Write four to six sentences.

# %% [markdown] question="written_rand" points=3
# The insurer should use the model with 15 leaves and expect a log loss of about 0.45, because it
# will meet new people and only the folds by person rehearse that. With shuffled folds, a person's
# other years are in the training rows. Columns such as income and the health indices hardly change
# from year to year, so large trees can recognise the person and recall whether they tend to see a
# doctor. That is rewarded by shuffled CV, and is mere overfitting on new people. Even the estimate
# by person may be too hopeful: members of one family are still on both sides of a split, and health
# care has changed a great deal since the 1970s.

# %% [markdown] guide="written_rand"
# - 1 point: 15 leaves, with the figure from the folds by person (about 0.45), because deployment
#   is on new people.
# - 1 point: shuffling puts one person on both sides, **and** the larger model is better able to
#   recognise or memorise people. Half for the first part alone.
# - 1 point: one specific gap that remains, such as relatives in different folds, drift since the
#   1970s, or six study sites that are unlike the insurer's customers. Nothing for "overfitting" or
#   "noise" alone.

# %% [markdown]
# ## What to take away
#
# Describe deployment in one sentence before you choose a split.
#
# | The model will meet | So |
# |---|---|
# | new patients, users or sites | keep each group in one fold |
# | later times | train on the past only |
# | labels as rare as they really are | resample the training rows only |
# | another mix of cases | weight the validation losses |
# | only what is known at the time | drop the columns that are recorded later |
#
# Save the notebook, then run the last cell to see what you are handing in.

# %%
submit()

# %% [markdown]
# # Leakage: six ways to fool cross-validation
#
# A model's **true risk** is its average loss on new data. K-fold cross-validation (CV) estimates
# it without new data: cut the rows into $K$ folds, and let each fold in turn be the *validation
# rows*, scored by a model fitted to the others, the *training rows*. That works if two rules hold.
#
# > **Rule 1.** The validation rows play no part in training.
# >
# > **Rule 2.** The validation rows look like the data that the model will meet, and stand to the
# > training rows as those data will.
#
# Code that breaks a rule raises no error. It returns a believable number, and with real data you
# find out months later. Here the data are simulated, so we know the true risk and can catch the
# number out at once.
#
# You will meet six functions of a kind that gets written every day. For each one you **run** it
# against the true risk, **say** what is wrong, **repair** it, and **run** it again. Allow 60 to
# 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from foldlab import check, submit
from simulator import categories, files, noise, units

# %% [markdown]
# One dataset proves little, because a CV estimate is noisy. So every experiment draws many, and
# `compare` shows the result: a dot for each dataset's estimate, their mean with a bar of two
# standard errors to either side, and the true risk as a dashed line, shaded by its own two
# standard errors. An honest method's bar usually reaches the shading. Its dots need not.
#
# Five-fold CV fits its models to four fifths of the rows. So the true risk that we hold it
# against is that of models fitted to fresh datasets four fifths as large.


# %%
def mean_and_margin(values):
    """The mean of some values, and two of its standard errors."""
    return np.mean(values), 2 * np.std(values, ddof=1) / np.sqrt(len(values))


def compare(estimates, truths, axis="log loss"):
    """Plot estimates against true risks. Each is a dictionary from a label to a list."""
    _, ax = plt.subplots(figsize=(8, 1.7 + 0.6 * len(estimates)), layout="constrained")
    for (label, values), colour in zip(truths.items(), ["black", "tab:green"], strict=False):
        mean, margin = mean_and_margin(values)
        ax.axvline(mean, color=colour, linestyle="--", label=f"{label}: {mean:.3f}")
        ax.axvspan(mean - margin, mean + margin, color=colour, alpha=0.12, linewidth=0)
    names = []
    for line, (label, values) in enumerate(estimates.items()):
        mean, margin = mean_and_margin(values)
        colour = "tab:orange" if label == "broken" else "tab:blue"
        heights = line + np.linspace(-0.2, 0.2, len(values))
        ax.plot(values, heights, ".", color=colour, alpha=0.35)
        ax.errorbar(mean, line, xerr=margin, fmt="D", color=colour, capsize=6, linewidth=2)
        names.append(f"{label}\n{mean:.3f}")
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    plt.show()


trees = LGBMClassifier(n_estimators=30, num_leaves=8, min_child_samples=10, n_jobs=1, verbose=-1)

# %% [markdown]
# ### What every repair must do
#
# Each answer cell starts as a copy of the broken function. Keep its name and its arguments.
#
# - `model` is any unfitted scikit-learn-style estimator. Fit it, or a `clone` of it, in each fold.
# - `X` and `y` are numpy arrays, of any size and in any row order. Labels are 0 or 1. Your function
#   is also tried on data that are laid out differently from this notebook's.
# - Use `k` shuffled folds of near-equal size, plain or stratified, so that every row is scored
#   once. The same `seed` must give the same folds, and another `seed` other folds.
# - Return one number: the mean of the folds' losses, or the loss over all predictions together.
#   The loss is the **log loss** unless the question names another.
# - Repair the step that is broken. Do not remove it, or prepare the columns in some other way.
#
# Loops, pandas and scikit-learn's helpers are all welcome: the checks watch which numbers reach
# the model, and never read your code. One helper is worth knowing. `make_pipeline(step, model)`
# joins a preparation step and a model into one estimator, whose `fit` fits both and whose
# `predict` only applies them.
#
# `check("name")` runs the public checks. More run after you hand in, and they also hold your
# estimates against the true risk.

# %% [markdown] needs="selection_cv_error"
# ## Choosing features
#
# A study measures 2,000 genes in 100 patients, and wants to predict who responds to a drug. That
# is too many columns for so few rows, so the analyst keeps the 20 whose means differ most between
# the two groups, by the F statistic, and cross-validates a model on those.
#
# In our simulation, each patient's label is a **coin toss** that has nothing to do with the genes.
# Before you run the cell: how often must any model be wrong about new patients?


# %% needs="selection_cv_error"
def broken_selection(model, X, y, n_features, k, seed):
    X = SelectKBest(f_classif, k=n_features).fit_transform(X, y)
    errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        errors.append(np.mean(fitted.predict(X[valid]) != y[valid]))
    return np.mean(errors)


def try_selection(function):
    return [function(trees, *noise.simulate_labels(100, 2000, s), 20, 5, s) for s in range(15)]


selection_truth = {"true error rate": [noise.TRUE_ERROR_RATE] * 2}
selection_results = {"broken": try_selection(broken_selection)}
compare(selection_results, selection_truth, "misclassification rate")

# %% [markdown] needs="selection_cv_error choice_selection"
# ### Question: `choice_selection`
#
# What goes wrong when the features are chosen this way?
#
# - **(a)** Rule 2 is broken and the error is too low: new patients have 2,000 genes, not 20.
# - **(b)** Rule 1 is broken and the error is too high: the model overfits the chosen genes.
# - **(c)** Rule 1 is broken and the error is too low: the validation labels helped choose genes.
# - **(d)** No rule is broken: the model is only ever fitted to training rows.

# %% question="choice_selection" needs="selection_cv_error"
# BEGIN STARTER
choice_selection = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_selection = "c"
# END SOLUTION

# %% needs="selection_cv_error choice_selection"
check("choice_selection")

# %% [markdown] needs="selection_cv_error"
# ### Question: `selection_cv_error`
#
# Repair the function. It returns the **misclassification rate**. Each model must still get exactly
# the `n_features` columns with the largest F statistic, in any order, with their values unchanged.


# %% question="selection_cv_error"
def selection_cv_error(model, X, y, n_features, k, seed):
    # BEGIN STARTER
    X = SelectKBest(f_classif, k=n_features).fit_transform(X, y)
    errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        errors.append(np.mean(fitted.predict(X[valid]) != y[valid]))
    return np.mean(errors)
    # END STARTER
    # BEGIN SOLUTION
    errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = make_pipeline(SelectKBest(f_classif, k=n_features), clone(model))
        fitted.fit(X[train], y[train])
        errors.append(np.mean(fitted.predict(X[valid]) != y[valid]))
    return np.mean(errors)
    # END SOLUTION


# %% needs="selection_cv_error"
check("selection_cv_error")

# %% needs="selection_cv_error"
selection_results["yours"] = try_selection(selection_cv_error)
compare(selection_results, selection_truth, "misclassification rate")

# %% [markdown] needs="selection_cv_error"
# A repaired estimate sits at 50%. That is a worse number and a better answer: there was nothing
# to find, and now CV says so. (The example is from section 7.10.2 of *The Elements of Statistical
# Learning*, by Hastie, Tibshirani and Friedman.)

# %% [markdown] needs="screening_cv_rmse"
# ## Screening by correlation
#
# Now a regression. A fund has 1,000 indicators and 100 months of returns. It keeps the five
# indicators that are most strongly correlated with the returns, in either direction, and fits
# least squares. The loss is the root mean squared error (RMSE).
#
# Again the response is pure noise, with standard deviation 1. Always predicting 0 has a true RMSE
# of 1, and nothing does better. Will the fitted model's true RMSE be 1, or more?


# %% needs="screening_cv_rmse"
def correlations(X, y):
    """The correlation of each column of X with y."""
    X, y = X - X.mean(axis=0), y - y.mean()
    return X.T @ y / np.sqrt((X**2).sum(axis=0) * (y**2).sum())


def broken_screening(model, X, y, n_features, k, seed):
    keep = np.argsort(np.abs(correlations(X, y)))[-n_features:]
    squared_errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train][:, keep], y[train])
        squared_errors.extend((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)
    return np.sqrt(np.mean(squared_errors))


def try_screening(function, n=100, repeats=100):
    datasets = (noise.simulate_response(n, 1000, s) for s in range(repeats))
    return [function(LinearRegression(), X, y, 5, 5, s) for s, (X, y) in enumerate(datasets)]


def screening_risks(n=100, repeats=100):
    risks = []
    for s in range(repeats):
        X, y = noise.simulate_response(n * 4 // 5, 1000, 1000 + s)
        keep = np.argsort(np.abs(correlations(X, y)))[-5:]
        risks.append(noise.true_rmse(LinearRegression().fit(X[:, keep], y), n_columns=5))
    return risks


screening_truth = {"true RMSE": screening_risks()}
screening_results = {"broken": try_screening(broken_screening)}
compare(screening_results, screening_truth, "RMSE")

# %% [markdown] needs="screening_cv_rmse choice_screening"
# ### Question: `choice_screening`
#
# What goes wrong in screening this way?
#
# - **(a)** Rule 1 is broken and the RMSE is too low: columns were kept for fitting the validation
#   rows too.
# - **(b)** Rule 1 is broken and the RMSE is too high: five useless columns add variance.
# - **(c)** Rule 2 is broken and the RMSE is too low: twenty validation rows are too few.
# - **(d)** Rule 2 is broken and the RMSE is too high: new rows have other correlations.

# %% question="choice_screening" needs="screening_cv_rmse"
# BEGIN STARTER
choice_screening = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_screening = "a"
# END SOLUTION

# %% needs="screening_cv_rmse choice_screening"
check("choice_screening")

# %% [markdown] needs="screening_cv_rmse"
# ### Question: `screening_cv_rmse`
#
# Repair the function. Here `y` holds any real numbers, and the
# result is an **RMSE**: over all rows, or the mean of the folds' RMSEs, or the root of the mean
# of their mean squared errors. Each model must still get exactly the `n_features` columns with the
# largest absolute correlation, in any order, with their values unchanged.


# %% question="screening_cv_rmse"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    # BEGIN STARTER
    keep = np.argsort(np.abs(correlations(X, y)))[-n_features:]
    squared_errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train][:, keep], y[train])
        squared_errors.extend((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)
    return np.sqrt(np.mean(squared_errors))
    # END STARTER
    # BEGIN SOLUTION
    squared_errors = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        squared_errors.extend((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)
    return np.sqrt(np.mean(squared_errors))
    # END SOLUTION


# %% needs="screening_cv_rmse"
check("screening_cv_rmse")

# %% needs="screening_cv_rmse"
screening_results["yours"] = try_screening(screening_cv_rmse)
compare(screening_results, screening_truth, "RMSE")

# %% [markdown] needs="screening_cv_rmse"
# ### Do more rows cure it?
#
# Keep the 1,000 columns, and let the number of rows $N$ run from 10 to 1,000. Sketch the two curves
# that you expect, the broken estimate and the true RMSE, and then run the cell.

# %% needs="screening_cv_rmse"
sizes = [10, 20, 50, 100, 200, 500, 1000]
curves = {
    "true RMSE": ("black", [screening_risks(n, 20) for n in sizes]),
    "broken estimate": ("tab:orange", [try_screening(broken_screening, n, 20) for n in sizes]),
}

_, ax = plt.subplots(figsize=(8, 4), layout="constrained")
for label, (colour, results) in curves.items():
    means, margins = np.transpose([mean_and_margin(values) for values in results])
    ax.errorbar(sizes, means, yerr=margins, fmt="o-", color=colour, capsize=4, label=label)
ax.axhline(1, color="grey", linestyle=":", label="the best possible")
ax.set(xscale="log", xlabel="rows N (always 1,000 columns)", ylabel="RMSE")
ax.set_xticks(sizes, sizes)
ax.legend()
plt.show()

# %% [markdown] needs="screening_cv_rmse" prompt="written_sample_size"
# **Written answer `written_sample_size`**
#
# In three or four sentences: how does the gap between the two curves change with $N$, and why?
# What would happen to the gap at $N = 100$ if there were 100,000 columns to choose from?

# %% [markdown] needs="screening_cv_rmse" question="written_sample_size" points=2
# The gap is widest at $N = 10$ and shrinks as $N$ grows, though it has not closed at 1,000. A
# useless column's chance correlation is about $1/\sqrt{N}$, so with few rows the best of 1,000
# fit the whole dataset, validation rows included, very well; on new rows the same large
# coefficients only add error. With 100,000 columns the best chance correlations would be larger
# still, so the gap would widen.

# %% [markdown] needs="screening_cv_rmse" guide="written_sample_size"
# - 1 point: the gap shrinks with $N$, **because** chance correlations are larger with few rows.
#   Half for the direction alone.
# - 1 point: more columns widen the gap, **because** the best of more candidates fits the noise
#   better. Half for the direction alone.

# %% [markdown] needs="scaling_cv_error"
# ## Standardising
#
# From here on there is something to learn: ten features, of which six affect the label. The loss
# is the log loss, the mean of $-\log$ of the probability given to the label that occurred.
#
# In this dataset each feature has its own units, with standard deviations from 0.01 to 1,000. A
# penalised logistic regression needs them on one scale, so the analyst first standardises each
# column: subtract its mean, and divide by its standard deviation. No label is touched. Do you
# expect a gap?


# %% needs="scaling_cv_error"
def broken_scaling(model, X, y, k, seed):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


logistic = LogisticRegression(C=0.1)


def try_scaling(function):
    return [function(logistic, *units.simulate(200, s), 5, s) for s in range(25)]


def scaling_risk(seed):
    X, y = units.simulate(160, seed)
    return units.true_risk(make_pipeline(StandardScaler(), clone(logistic)).fit(X, y))


scaling_truth = {"true risk": [scaling_risk(1000 + s) for s in range(25)]}
scaling_results = {"broken": try_scaling(broken_scaling)}
compare(scaling_results, scaling_truth)

# %% [markdown] needs="scaling_cv_error choice_scaling"
# ### Question: `choice_scaling`
#
# What do the code and the plot say about standardising this way?
#
# - **(a)** No rule is broken: only a step that uses the labels can break one.
# - **(b)** Rule 1 is broken, and the estimate is clearly too low.
# - **(c)** Rule 2 is broken, and the estimate is clearly too high.
# - **(d)** Rule 1 is broken, but the effect is too small to see here in either direction.

# %% question="choice_scaling" needs="scaling_cv_error"
# BEGIN STARTER
choice_scaling = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_scaling = "d"
# END SOLUTION

# %% needs="scaling_cv_error choice_scaling"
check("choice_scaling")

# %% [markdown] needs="scaling_cv_error"
# ### Question: `scaling_cv_error`
#
# Repair the function. Each model must still get every column
# standardised (`ddof=0` and `ddof=1` are both fine). Treat the validation rows as you would have to
# treat a single new row that arrives after the model is fitted.


# %% question="scaling_cv_error"
def scaling_cv_error(model, X, y, k, seed):
    # BEGIN STARTER
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = make_pipeline(StandardScaler(), clone(model)).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="scaling_cv_error"
check("scaling_cv_error")

# %% needs="scaling_cv_error"
scaling_results["yours"] = try_scaling(scaling_cv_error)
compare(scaling_results, scaling_truth)

changes = np.subtract(scaling_results["yours"], scaling_results["broken"])
print(f"Largest change that your repair made to an estimate: {np.abs(changes).max():.4f}")
print(f"Standard deviation from dataset to dataset: {np.std(scaling_results['broken']):.4f}")

# %% [markdown] needs="scaling_cv_error"
# No score could have told you which of these two functions to trust. The check could, because it
# does what you can do to any analysis: **change the validation rows, run it again, and see whether
# anything that the model was trained on has moved.**

# %% [markdown] needs="encoding_cv_error"
# ## Encoding a category
#
# Each of 400 customers lives in one of 150 districts, and the district matters a little. Instead
# of 150 dummy columns, *target encoding* adds one: the mean label in the customer's district. How
# many customers go into a typical district's mean, and who is always one of them?
#
# The plot has two true risks, because there are two common ways to encode. One uses the plain
# means. The other, scikit-learn's `TargetEncoder`, shrinks the mean of a small district toward the
# overall mean, and encodes each row that it is fitted to from other rows only.


# %% needs="encoding_cv_error"
def broken_encoding(model, X, y, category, k, seed):
    means = pd.Series(y).groupby(category).mean()
    X = np.column_stack([X, means.loc[category]])
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


def try_encoding(function):
    return [function(trees, *categories.simulate(400, s), 5, s) for s in range(12)]


def plain_encoding_risk(seed):
    X, y, category = categories.simulate(320, seed)
    means = pd.Series(y).groupby(category).mean()
    fitted = clone(trees).fit(np.column_stack([X, means.loc[category]]), y)
    return categories.true_risk(fitted, lambda new: means.reindex(new, fill_value=y.mean()))


def target_encoder_risk(seed):
    X, y, category = categories.simulate(320, seed)
    np.random.seed(seed)  # TargetEncoder shuffles
    encoder = TargetEncoder()
    fitted = clone(trees).fit(np.column_stack([X, encoder.fit_transform(category[:, None], y)]), y)
    return categories.true_risk(fitted, lambda new: encoder.transform(new[:, None]))


encoding_truth = {
    "true risk, plain means": [plain_encoding_risk(1000 + s) for s in range(12)],
    "true risk, TargetEncoder": [target_encoder_risk(1000 + s) for s in range(12)],
}
encoding_results = {"broken": try_encoding(broken_encoding)}
compare(encoding_results, encoding_truth)

# %% [markdown] needs="encoding_cv_error choice_encoding"
# ### Question: `choice_encoding`
#
# What goes wrong when the category is encoded this way?
#
# - **(a)** Rule 2 is broken and the loss is too low: new customers come from other districts.
# - **(b)** Rule 1 is broken and the loss is too low: a validation row's label is in its feature.
# - **(c)** Rule 1 is broken and the loss is too high: the mean of a few labels is very noisy.
# - **(d)** Rule 2 is broken and the loss is too high: some districts are missing from each fold.

# %% question="choice_encoding" needs="encoding_cv_error"
# BEGIN STARTER
choice_encoding = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_encoding = "b"
# END SOLUTION

# %% needs="encoding_cv_error choice_encoding"
check("choice_encoding")

# %% [markdown] needs="encoding_cv_error"
# ### Question: `encoding_cv_error`
#
# Repair the function. Each model must still get the columns of
# `X` and one more, the mean label of the row's category.
#
# - `category` holds one code per row. Codes are whole numbers from 0 up and may have gaps, as
#   postcodes do. New customers come from the same districts, so the folds ignore the category.
# - A category that no training row has gets the **mean label of the training rows**.
# - Plain means and `TargetEncoder` are both right. So is doing its work by hand: shrinking by
#   adding some imaginary rows at the training mean, or encoding each training row from other
#   training rows.


# %% question="encoding_cv_error"
def encoding_cv_error(model, X, y, category, k, seed):
    # BEGIN STARTER
    means = pd.Series(y).groupby(category).mean()
    X = np.column_stack([X, means.loc[category]])
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        means = pd.Series(y[train]).groupby(category[train]).mean()
        encoded = np.column_stack([X, means.reindex(category, fill_value=y[train].mean())])
        fitted = clone(model).fit(encoded[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(encoded[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="encoding_cv_error"
check("encoding_cv_error")

# %% needs="encoding_cv_error"
encoding_results["yours"] = try_encoding(encoding_cv_error)
compare(encoding_results, encoding_truth)

# %% [markdown] needs="encoding_cv_error"
# Your estimate should land on the line for the way that you encode. (The green line is for
# `fit_transform` on the training rows, as in a pipeline. Any third way has a risk of its own.)
#
# Always predicting one half has a log loss of 0.693, so plain means make a model that is **worse
# than knowing nothing**. It learns to trust a column that holds each training row's own label.
# Honest CV does not make a method good. It tells you when it is bad.

# %% [markdown] needs="duplicates_cv_error"
# ## Copies
#
# A careless merge has written each of 200 records three times. The file has 600 rows in no
# particular order, and no id column. The function below has no preparation step at all: it is
# textbook CV. When a row is in the validation fold, where are its two copies likely to be?


# %% needs="duplicates_cv_error"
def broken_duplicates(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


def try_duplicates(function):
    return [function(trees, *files.simulate_copies(200, 3, s), 5, s) for s in range(12)]


def copies_risks(copies):
    datasets = (files.simulate_copies(160, copies, 1000 + s) for s in range(12))
    return [files.true_risk(clone(trees).fit(X, y)) for X, y in datasets]


duplicates_truth = {
    "true risk, trained with the copies": copies_risks(3),
    "true risk, trained without": copies_risks(1),
}
duplicates_results = {"broken": try_duplicates(broken_duplicates)}
compare(duplicates_results, duplicates_truth)

# %% [markdown] needs="duplicates_cv_error choice_duplicates"
# ### Question: `choice_duplicates`
#
# What goes wrong on the file with copies?
#
# - **(a)** No rule is broken: three times as many rows make a better model, with a lower loss.
# - **(b)** Rule 1 is broken and the loss is too high: each mistake is counted three times.
# - **(c)** Rule 2 is broken and the loss is too high: the folds differ in their number of copies.
# - **(d)** Rule 1 is broken and the loss is too low: most validation records were also trained on.

# %% question="choice_duplicates" needs="duplicates_cv_error"
# BEGIN STARTER
choice_duplicates = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_duplicates = "d"
# END SOLUTION

# %% needs="duplicates_cv_error choice_duplicates"
check("choice_duplicates")

# %% [markdown] needs="duplicates_cv_error"
# ### Question: `duplicates_cv_error`
#
# Repair the function. Either keep one row of each record, or
# keep all of a record's copies together in one fold. Every record must be scored.
#
# - Rows are copies when they are **exactly** equal in **every** column of `X`; copies share their
#   label. Different records may agree in some columns, or differ only slightly.
# - A record may appear any number of times, once included, anywhere in the file.
# - If you keep the copies, your folds may be uneven, and need not be shuffled or depend on `seed`.
#
# `np.unique` with `axis=0` is a good place to start: read what else it can return.


# %% question="duplicates_cv_error"
def duplicates_cv_error(model, X, y, k, seed):
    # BEGIN STARTER
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    _, first = np.unique(X, axis=0, return_index=True)
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="duplicates_cv_error"
check("duplicates_cv_error")

# %% needs="duplicates_cv_error"
duplicates_results["yours"] = try_duplicates(duplicates_cv_error)
compare(duplicates_results, duplicates_truth)

# %% [markdown] needs="duplicates_cv_error"
# CV measures the risk of models trained the way that its folds train them, so dropping the copies
# and keeping them together each have a true risk of their own. Here the two almost coincide: three
# times as many rows taught the model nothing new.

# %% [markdown] needs="sorted_cv_error"
# ## A sorted file
#
# These 500 rows are all different. They were exported from a database that sorted them by label,
# and the function cuts them into five consecutive blocks. Which labels are in the first block, and
# how common is that label among the rows that its model is trained on?


# %% needs="sorted_cv_error"
def broken_sorted(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


def try_sorted(function):
    return [function(trees, *files.simulate_sorted(500, s), 5, s) for s in range(12)]


def sorted_risk(seed):
    return files.true_risk(clone(trees).fit(*files.simulate_sorted(400, seed)))


sorted_truth = {"true risk": [sorted_risk(1000 + s) for s in range(12)]}
sorted_results = {"broken": try_sorted(broken_sorted)}
compare(sorted_results, sorted_truth)

# %% [markdown] needs="sorted_cv_error choice_sorted"
# ### Question: `choice_sorted`
#
# What goes wrong on the sorted file?
#
# - **(a)** Rule 1 is broken and the loss is too low: a row's position gives its label away.
# - **(b)** Rule 2 is broken and the loss is too high: a fold is full of the label that its model
#   saw too little of.
# - **(c)** Rule 2 is broken and the loss is too low: a fold with one label is easy to predict.
# - **(d)** Rule 1 is broken and the loss is too high: neighbouring folds share their border rows.

# %% question="choice_sorted" needs="sorted_cv_error"
# BEGIN STARTER
choice_sorted = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_sorted = "b"
# END SOLUTION

# %% needs="sorted_cv_error choice_sorted"
check("choice_sorted")

# %% [markdown] needs="sorted_cv_error"
# ### Question: `sorted_cv_error`
#
# Repair the function, so that it is right whatever order the rows
# come in. The rules at the top of the lab apply, the one on `seed` included.


# %% question="sorted_cv_error"
def sorted_cv_error(model, X, y, k, seed):
    # BEGIN STARTER
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END STARTER
    # BEGIN SOLUTION
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)
    # END SOLUTION


# %% needs="sorted_cv_error"
check("sorted_cv_error")

# %% needs="sorted_cv_error"
sorted_results["yours"] = try_sorted(sorted_cv_error)
compare(sorted_results, sorted_truth)

# %% [markdown]
# ## Your turn to review
#
# One habit covers most of this lab: **everything that is learned from data is part of the model**,
# and is learned again inside each fold. The other is to ask how the file came to be, before you
# trust its rows to be interchangeable.

# %% [markdown] prompt="written_review"
# **Written answer `written_review`**
#
# A colleague has a table of hospital patients, in which some were entered twice. They (1) take the
# logarithm of each blood count, (2) fill each missing value with its column's median, (3) keep the
# 30 columns most correlated with the outcome, and then (4) run shuffled 5-fold CV of a model.
#
# Which of steps 1 to 3 must move inside the folds, and why? Which do you expect to matter most?
# What else would you change? Write four or five sentences.

# %% [markdown] question="written_review" points=2
# Steps 2 and 3 must move inside the folds, because the medians and the choice of columns are
# learned from the data, validation rows included. Step 1 can stay: each row's logarithm depends on
# that row alone. Step 3 should matter most, since it uses the outcomes and picks the best of many
# columns, while a median barely moves when a fifth of the rows is left out. I would also drop the
# repeated patients, or keep each patient's rows in one fold, so that nobody is on both sides.

# %% [markdown] guide="written_review"
# - 1 point: steps 2 and 3 move and step 1 need not, **because** only they learn from other rows.
#   Half if step 2 is missed or the reason is absent.
# - Half a point: step 3 matters most, because it uses the outcome.
# - Half a point: drops the repeated patients or groups them.

# %% [markdown]
# Save the notebook, then run the last cell to see what you are handing in.

# %%
submit()

# %% [markdown]
# # Estimating a model's risk
#
# You have fitted a model. How well will it do on data that it has not met? That number is its
# **risk**, and in real work you never see it: you can only estimate it from the rows you have.
#
# In this lab you can see it. The data come from a simulator, so we know the process behind them
# and can compute the true risk of any model. You will write three estimators of the risk, and
# hold each one against the truth:
#
# 1. **training error**: score the rows that the model was fitted to;
# 2. **validation error**: hold some rows out, and score those;
# 3. **K-fold cross-validation (CV)**: let every row take a turn at being held out.
#
# Allow 60 to 90 minutes. After each answer, run its `check(...)` cell, as often as you like. The
# grader also runs hidden checks on other data. They ask for nothing that the question does not
# say, so read each question to its end. Loops and scikit-learn's helpers are equally welcome.

# %%
import matplotlib.pyplot as plt
import numpy as np
from lightgbm import LGBMClassifier
from sklearn.base import clone

from foldlab import check, submit
from simulator import bayes_risk, simulate, true_risk
from simulator.learners import QuadraticOdds

plt.rcParams.update({"figure.constrained_layout.use": True, "axes.grid": True, "grid.alpha": 0.25})

# %% [markdown]
# ## 1. A world where the truth is known
#
# Each row has ten independent standard normal features $x_0, \dots, x_9$. Its label is 1 with
# probability $p(x)$, where
#
# $$\log\frac{p(x)}{1 - p(x)} = 0.2 + x_0 - 0.8\,(x_1^2 - 1) + 1.2 \sin(2 x_2)
#   + 1.5 \cdot 1[x_3 > 0]\, x_4 - 1[|x_5| > 1].$$
#
# A model never sees this formula. It sees rows and labels, and predicts a probability $q$ that
# the label is 1. We charge it the **log loss**: $-\log q$ if the label turns out to be 1, and
# $-\log(1 - q)$ if it turns out to be 0. Always answering "fifty-fifty" costs
# $\log 2 \approx 0.693$. A confident miss costs far more.
#
# `true_risk(model)` is a fitted model's mean loss on new rows. `bayes_risk()` is the lowest risk
# that any model can have, which is that of predicting $p(x)$ itself.

# %%
X, y = simulate(500, seed=7)
first_model = LGBMClassifier(n_jobs=1, verbose=-1).fit(X, y)

print(f"{X.shape[0]} rows, {X.shape[1]} features, {y.mean():.0%} of labels are 1")
print(f"true risk of LightGBM's default model: {true_risk(first_model):.3f}")
print(f"lowest possible risk:                  {bayes_risk():.3f}")
print(f"risk of always saying 0.5:             {np.log(2):.3f}")

# %% [markdown] needs="expected_log_loss"
# ### Question: `expected_log_loss`
#
# If the label is 1 with probability $p$ and we predict $q$, then on average we pay
#
# $$-p \log q - (1 - p) \log(1 - q).$$
#
# Write `expected_log_loss(p, q)`. It takes two numpy arrays of the same length, and returns the
# **mean** of this loss as one number, with natural logarithms.
#
# The result must be finite where $q$ is exactly 0 or 1. So first move $q$ a tiny step, such as
# $10^{-15}$, away from both ends; `np.clip` does that. A $q$ of 0.0001 should stay as it is.
#
# If `p` holds 0/1 labels, this is the ordinary log loss, so you can use it all through the lab.


# %% question="expected_log_loss"
def expected_log_loss(p, q):
    """The mean expected log loss of predicting q, where the true probabilities are p."""
    # BEGIN SOLUTION
    q = np.clip(q, 1e-15, 1 - 1e-15)
    return float(np.mean(-p * np.log(q) - (1 - p) * np.log(1 - q)))
    # END SOLUTION


# %% needs="expected_log_loss"
check("expected_log_loss")

# %% [markdown]
# ## 2. Training error
#
# The obvious estimate of the risk: fit the model, and see how it does on those same rows.
#
# From here on, `model` is an **unfitted** scikit-learn-style classifier, and `X` and `y` are numpy
# arrays. `clone(model)` makes a fresh copy, `.fit(X, y)` trains it, and `.predict_proba(X)` gives
# one column per class: column 1 is $q$. Always use the model and the data that your function is
# given, since the checks pass their own.

# %% [markdown] needs="training_error"
# ### Question: `training_error`
#
# Write `training_error(model, X, y)`. It fits `model` on all of the rows, and returns the log loss
# of its predicted probabilities on those same rows.


# %% question="training_error"
def training_error(model, X, y):
    """The log loss of `model` on the rows that it was fitted to."""
    # BEGIN SOLUTION
    fitted = clone(model).fit(X, y)
    return expected_log_loss(y, fitted.predict_proba(X)[:, 1])
    # END SOLUTION


# %% needs="training_error"
check("training_error")

# %% [markdown] needs="training_error"
# **Predict, then run.** The default model's true risk was 0.657. What will its training error be?

# %% needs="training_error"
print(f"training error: {training_error(LGBMClassifier(n_jobs=1, verbose=-1), X, y):.3f}")
print(f"true risk:      {true_risk(first_model):.3f}")

# %% [markdown]
# Training error here is lower than even the Bayes risk, which no model can beat on new rows. The
# model has learned these rows' labels, luck and all. To estimate the risk, we must score rows
# that played no part in the fit.
#
# ## 3. Validation error
#
# So set some rows aside *before* fitting. They are the **holdout**, or validation set. The model
# trains on the others, and to it the holdout is as new as any future data.

# %% [markdown] needs="validation_error"
# ### Question: `validation_error`
#
# Write `validation_error(model, X, y, valid_fraction, seed)`. It holds out one random set of rows,
# fits `model` on all the others, and returns the log loss on the holdout.
#
# - The holdout has `valid_fraction` of the rows, give or take one row.
# - Choose the rows at random, because real files are often sorted.
# - The same `seed` (0 included) gives the same split, and another seed gives another.
#   `np.random.default_rng(seed).permutation(n)` is one way to get there.


# %% question="validation_error"
def validation_error(model, X, y, valid_fraction, seed):
    """The log loss on one random holdout, of `model` fitted on the other rows."""
    # BEGIN SOLUTION
    shuffled = np.random.default_rng(seed).permutation(len(y))
    valid, train = np.split(shuffled, [round(valid_fraction * len(y))])
    fitted = clone(model).fit(X[train], y[train])
    return expected_log_loss(y[valid], fitted.predict_proba(X[valid])[:, 1])
    # END SOLUTION


# %% needs="validation_error"
check("validation_error")

# %% [markdown]
# ### What does a holdout estimate?
#
# One dataset cannot tell us whether an estimator is good, since any one estimate is partly luck.
# So we draw hundreds of datasets, and look at two things: the **bias** (how far the estimates are
# from the truth on average) and the **spread** (their standard deviation from dataset to dataset).
#
# For that we use `QuadraticOdds`, a small regression model that fits in an instant, on datasets of
# only 100 rows, where every row matters. All error bars in this lab reach two standard errors to
# each side of a mean.

# %%
N = 100
small_datasets = [simulate(N, seed=[3, number]) for number in range(400)]


def risks_with(n_rows):
    """For each small dataset, the true risk of a model that trains on n_rows of it."""
    fits = (QuadraticOdds().fit(X[:n_rows], y[:n_rows]) for X, y in small_datasets)
    return np.array([true_risk(fit) for fit in fits])


def plot_mean(ax, x, values, style, label=None):
    """Each column's mean over the datasets, with error bars."""
    values = np.asarray(values)
    error = 2 * values.std(axis=0, ddof=1) / np.sqrt(len(values))
    ax.errorbar(x, values.mean(axis=0), error, fmt=style, capsize=3, label=label)


final_risks = risks_with(N)  # the model that you would really use trains on every row

# %% [markdown] needs="validation_error"
# Two models are in play. The **tested model** trained without the holdout. The **final model** is
# the one you would go on to use, trained on all 100 rows.
#
# **Predict, then run.** Whose risk does validation error match? And what changes as the holdout
# grows from a tenth of the rows to half of them?

# %% needs="validation_error"
fractions = [0.1, 0.2, 0.35, 0.5]
holdout_errors = np.array(
    [
        [validation_error(QuadraticOdds(), *data, fraction, seed) for fraction in fractions]
        for seed, data in enumerate(small_datasets)
    ]
)
tested_risks = np.transpose([risks_with(round(N * (1 - fraction))) for fraction in fractions])

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
plot_mean(left, fractions, holdout_errors, "o-", "validation error")
plot_mean(left, fractions, tested_risks, "s--", "true risk of the tested model")
left.axhline(final_risks.mean(), color="black", ls=":", label="true risk of the final model")
left.set(title="Where it lands on average", xlabel="share of rows held out", ylabel="log loss")
left.legend()
right.boxplot(holdout_errors, whis=(5, 95), showfliers=False)
right.axhline(final_risks.mean(), color="black", ls=":")
right.set_xticks(range(1, len(fractions) + 1), fractions)
right.set(title="Single estimates (whiskers hold 90%)", xlabel="share of rows held out")
right.set(ylabel="validation error")
plt.show()

# %% [markdown] needs="validation_error choice_holdout"
# ### Question: `choice_holdout`
#
# You cut the holdout from 35% of the rows to 10%. As an estimate of the **final** model's risk,
# validation error becomes:
#
# - **(a)** less pessimistic on average, but noisier
# - **(b)** less pessimistic on average, and steadier
# - **(c)** more pessimistic on average, but steadier
# - **(d)** optimistic on average, because the model sees nearly every row

# %% question="choice_holdout" needs="validation_error"
# BEGIN STARTER
choice_holdout = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_holdout = "a"
# END SOLUTION

# %% needs="validation_error choice_holdout"
check("choice_holdout")

# %% [markdown]
# ## 4. K-fold cross-validation
#
# A holdout makes you choose: each row either trains the model or judges it. Cross-validation lets
# it do both, at different times. Shuffle the rows and deal them into $K$ **folds**. Then, for each
# fold in turn, fit a fresh model on the other $K - 1$ folds and score it on this one:
#
# | | fold 1 | fold 2 | fold 3 | fold 4 |
# |---|---|---|---|---|
# | fit 1 | **score** | train | train | train |
# | fit 2 | train | **score** | train | train |
# | fit 3 | train | train | **score** | train |
# | fit 4 | train | train | train | **score** |
#
# Every row is scored exactly once, by a model that never saw it. The mean of the $K$ scores is the
# **CV error**.

# %% [markdown] needs="kfold_indices"
# ### Question: `kfold_indices`
#
# Write `kfold_indices(n, k, seed)`. For rows numbered 0 to `n - 1`, it returns a list of `k` pairs
# `(training indices, validation indices)`, each an array of integers.
#
# - Every row is in the validation part of exactly one pair, and the training part of the others.
# - It works for any `k` from 2 to `n`. If `k` does not divide `n`, fold sizes differ by at most 1.
#   Compare what `np.split` and `np.array_split` do with 23 rows and 4 folds.
# - The rows are shuffled. The same `seed` gives the same folds, and another seed gives others.


# %% question="kfold_indices"
def kfold_indices(n, k, seed):
    """k pairs of (training indices, validation indices) for n shuffled rows."""
    # BEGIN SOLUTION
    folds = np.array_split(np.random.default_rng(seed).permutation(n), k)
    return [(np.delete(np.arange(n), valid), valid) for valid in folds]
    # END SOLUTION


# %% needs="kfold_indices"
check("kfold_indices")

# %% [markdown] needs="cv_error"
# ### Question: `cv_error`
#
# Write `cv_error(model, X, y, k, seed)`. It returns the mean log loss over `k` folds, each scored
# by `model` fitted on all the other rows. Averaging the folds or all their rows is equally right.
#
# - The folds are shuffled, within one row of each other in size, and decided by `seed`.
# - It works for any `k` from 2 to the number of rows. That includes folds whose labels are all
#   the same, which some ready-made loss functions refuse unless you name both classes.


# %% question="cv_error"
def cv_error(model, X, y, k, seed):
    """The k-fold cross-validation estimate of the log loss of `model`."""
    # BEGIN SOLUTION
    losses = []
    for train, valid in kfold_indices(len(y), k, seed):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(expected_log_loss(y[valid], fitted.predict_proba(X[valid])[:, 1]))
    return float(np.mean(losses))
    # END SOLUTION


# %% needs="cv_error"
check("cv_error")

# %% [markdown] needs="cv_error"
# ### What does CV estimate?
#
# With 100 rows and 5 folds, every fit trains on 80 rows. So there are three things that CV error
# might be estimating: the *average* risk of a model trained on 80 rows, the average risk with 100
# rows, or the risk of the one model that *your* 100 rows produce.
#
# **Predict, then run.** Some datasets are lucky and give a better model than others. Will CV error
# be lower on those?

# %% needs="cv_error"
cv_errors = np.array(
    [cv_error(QuadraticOdds(), *data, 5, seed) for seed, data in enumerate(small_datasets)]
)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
names = ["5-fold\nCV error", "true risk,\n80 rows", "true risk,\n100 rows"]
plot_mean(left, names, np.transpose([cv_errors, risks_with(80), final_risks]), "o")
left.set(title="Averages over 400 datasets", ylabel="log loss", xlim=(-0.5, 2.5))
right.scatter(final_risks, cv_errors, s=10, alpha=0.5, label="one dataset")
right.axline((0.65, 0.65), slope=1, color="black", ls=":", label="CV error = true risk")
correlation = np.corrcoef(final_risks, cv_errors)[0, 1]
right.set(title=f"Dataset by dataset (correlation {correlation:+.2f})", ylabel="5-fold CV error")
right.set(xlabel="true risk of the model trained on that dataset", xlim=right.get_ylim())
right.legend()
plt.show()

# %% [markdown] needs="cv_error choice_cv_target"
# ### Question: `choice_cv_target`
#
# In this world, 5-fold CV error on 100 rows is best described as:
#
# - **(a)** a close estimate of the risk of the model trained on these very rows
# - **(b)** an unbiased estimate of the average risk of a model trained on 100 rows
# - **(c)** an optimistic estimate, since every row is also used for training
# - **(d)** an unbiased estimate of the average risk of a model trained on 80 rows

# %% question="choice_cv_target" needs="cv_error"
# BEGIN STARTER
choice_cv_target = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_cv_target = "d"
# END SOLUTION

# %% needs="cv_error choice_cv_target"
check("choice_cv_target")

# %% [markdown] prompt="written_cv_meaning" needs="cv_error"
# **Written answer `written_cv_meaning`**
#
# A colleague has 100 rows from this world. They write: "My 5-fold CV error is 0.58, so the model
# that I trained on all 100 rows has a risk of 0.58." Using both panels above, give two reasons
# to doubt this, and say which of them matters more here. Three to five sentences will do.

# %% [markdown] question="written_cv_meaning" points=2 needs="cv_error"
# Each fold's model trains on only 80 rows, so CV error is pessimistic for the final model, by
# about 0.02 to 0.03 on average (left panel). Also, one CV error is noisy, with a standard deviation
# near 0.08, and it does not follow the risk of the dataset's own model: on the right, datasets with
# a CV error near 0.58 have true risks around 0.65, like all the others. CV estimates the average
# risk of the procedure, not the risk of this fit. The noise matters more, since it is about three
# times the bias, so the colleague's 0.58 is most likely luck.

# %% [markdown] guide="written_cv_meaning" needs="cv_error"
# - **0.5**: the folds train on 80 rows, not 100, so CV is a little pessimistic on average.
# - **1**: one CV error is noisy, or says little about this training set's own model, with some
#   reference to the scatter plot. Either wording earns the point.
# - **0.5**: the noise is the larger of the two here.
#
# Give nothing for "CV is optimistic because every row is trained on". Do not ask for exact figures.

# %% [markdown] needs="cv_error"
# ### How many folds?
#
# More folds mean larger training sets, and more of them to fit.
#
# **Predict, then run.** Sketch the bias, the spread and the cost as $K$ goes from 2 to 50. This
# cell fits 18,000 models, so it can take up to a minute.

# %% needs="cv_error"
fold_counts = [2, 3, 5, 10, 20, 50]
errors_by_k = np.array(
    [
        [cv_error(QuadraticOdds(), *data, k, seed) for k in fold_counts]
        for seed, data in enumerate(small_datasets[:200])
    ]
)
spreads = errors_by_k.std(axis=0, ddof=1)
squares = (errors_by_k - errors_by_k.mean(axis=0)) ** 2
spread_errors = squares.std(axis=0) / np.sqrt(len(squares)) / (2 * spreads)

fig, (bias, spread, cost) = plt.subplots(1, 3, figsize=(11, 3.5), sharex=True)
plot_mean(bias, fold_counts, errors_by_k - final_risks[:200, None], "o-")
bias.axhline(0, color="black", ls=":")
bias.set(title="Bias", ylabel="CV error − final model's true risk")
spread.errorbar(fold_counts, spreads, 2 * spread_errors, fmt="o-", capsize=3)
spread.set(title="Spread", ylabel="standard deviation of CV error", ylim=(0, None))
cost.plot(fold_counts, [(k - 1) * N for k in fold_counts], "o-")
cost.set(title="Cost", ylabel="rows trained on, over all fits")
for ax in (bias, spread, cost):
    ax.set(xscale="log", xlabel="number of folds, K")
    ax.set_xticks(fold_counts, fold_counts)
    ax.minorticks_off()
plt.show()

# %% [markdown] needs="cv_error choice_folds"
# ### Question: `choice_folds`
#
# Most people use 5 or 10 folds. Which reason do these plots support?
#
# - **(a)** With more folds than that, CV error turns clearly optimistic.
# - **(b)** By then most of the bias is gone, and more folds cost much for little gain.
# - **(c)** With more folds than that, the spread always grows.
# - **(d)** At 5 or 10 folds, one CV error is within 0.01 of the true risk.

# %% question="choice_folds" needs="cv_error"
# BEGIN STARTER
choice_folds = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_folds = "b"
# END SOLUTION

# %% needs="cv_error choice_folds"
check("choice_folds")

# %% [markdown] needs="cv_error"
# The bias falls and the cost rises with $K$ for nearly any learner. The spread is less lawful.
# Here it falls and then levels off, but for a learner that is easily swayed by single rows it can
# rise again, so do not take that panel for a rule.

# %% [markdown] needs="cv_error kfold_indices expected_log_loss"
# With real data you have one dataset, so you cannot measure the spread as we just did. A common
# stand-in is the standard deviation of the $K$ fold losses, divided by $\sqrt{K}$. It is only a
# **rough standard error**: it treats the folds as independent, although their models share most of
# their training rows. Expect the right order of size, but a figure that is often too small:

# %% needs="cv_error kfold_indices expected_log_loss"
rough_errors = []
for seed, (X_small, y_small) in enumerate(small_datasets):
    fold_losses = []
    for train, valid in kfold_indices(N, 5, seed):
        fit = QuadraticOdds().fit(X_small[train], y_small[train])
        q_valid = fit.predict_proba(X_small[valid])[:, 1]
        fold_losses.append(expected_log_loss(y_small[valid], q_valid))
    rough_errors.append(np.std(fold_losses, ddof=1) / np.sqrt(5))

low, typical, high = np.quantile(rough_errors, [0.05, 0.5, 0.95])
print(f"real spread of 5-fold CV error: {cv_errors.std(ddof=1):.3f}")
print(f"rough standard error: typically {typical:.3f}, and {low:.3f} to {high:.3f} in 90% of cases")

# %% [markdown] needs="choose_model"
# ## 5. Choosing a model
#
# CV's everyday use is to choose. Noise hurts less there than you might fear: when the candidates
# are scored on the *same* folds, a hard fold is hard for all of them, and much of the luck cancels.

# %% [markdown] needs="choose_model"
# ### Question: `choose_model`
#
# Write `choose_model(candidates, X, y, k, seed)`. `candidates` is a list of unfitted models. Return
# the **index** of the one with the lowest `k`-fold CV error (log loss, as before). Score every
# candidate on the same shuffled folds, decided by `seed`.


# %% question="choose_model"
def choose_model(candidates, X, y, k, seed):
    """The index of the candidate with the lowest k-fold CV error."""
    # BEGIN SOLUTION
    errors = [cv_error(candidate, X, y, k, seed) for candidate in candidates]
    return int(np.argmin(errors))
    # END SOLUTION


# %% needs="choose_model"
check("choose_model")

# %% [markdown] needs="choose_model cv_error training_error"
# ### How many trees?
#
# LightGBM builds its model one small tree at a time, each correcting the errors that are left on
# the training rows. We try 5 to 800 trees, on four datasets of 500 rows.
#
# **Predict, then run.** Sketch training error and true risk against the number of trees. Which
# one will CV error follow? This cell takes about half a minute.

# %% needs="choose_model cv_error training_error"
tree_counts = [5, 12, 30, 80, 250, 800]
candidates = [
    LGBMClassifier(n_estimators=trees, num_leaves=8, n_jobs=1, verbose=-1) for trees in tree_counts
]
large_datasets = [simulate(500, seed=[2, number]) for number in range(4)]

training_curves = [[training_error(c, *data) for c in candidates] for data in large_datasets]
cv_curves = [[cv_error(c, *data, 5, 0) for c in candidates] for data in large_datasets]
risk_curves = [[true_risk(clone(c).fit(*data)) for c in candidates] for data in large_datasets]
chosen = choose_model(candidates, *large_datasets[0], 5, 0)

fig, ax = plt.subplots(figsize=(7.5, 4.5))
plot_mean(ax, tree_counts, training_curves, "v-", "training error")
plot_mean(ax, tree_counts, cv_curves, "o-", "5-fold CV error")
plot_mean(ax, tree_counts, risk_curves, "s--", "true risk")
ax.axhline(bayes_risk(), color="black", ls=":", label="Bayes risk")
ax.axvline(tree_counts[chosen], color="grey", label="CV's choice on the first dataset")
ax.set(xscale="log", xlabel="number of trees", ylabel="log loss", title="More trees, better model?")
ax.set_xticks(tree_counts, tree_counts)
ax.minorticks_off()
ax.legend()
plt.show()

print(f"CV chose {tree_counts[chosen]} trees, whose true risk is {risk_curves[0][chosen]:.3f}.")
print(f"The best of the candidates has a true risk of {min(risk_curves[0]):.3f}.")

# %% [markdown] needs="choose_model cv_error training_error choice_overfitting"
# ### Question: `choice_overfitting`
#
# Suppose that you had chosen the number of trees by **training error**. You would have:
#
# - **(a)** about the same model as CV chose, only with too rosy a score
# - **(b)** the smallest model, since it has the least room to overfit
# - **(c)** the largest model, which on new rows is worse than always saying 0.5
# - **(d)** the largest model, which on new rows comes close to the Bayes risk

# %% question="choice_overfitting" needs="choose_model cv_error training_error"
# BEGIN STARTER
choice_overfitting = None  # "a", "b", "c" or "d"
# END STARTER
# BEGIN SOLUTION
choice_overfitting = "c"
# END SOLUTION

# %% needs="choose_model cv_error training_error choice_overfitting"
check("choice_overfitting")

# %% [markdown] prompt="written_overfitting" needs="choose_model cv_error training_error"
# **Written answer `written_overfitting`**
#
# Beyond a few dozen trees, training error keeps falling while the true risk climbs. What are the
# later trees learning, and why does log loss punish that so hard on new rows? Why can CV see the
# damage when training error cannot? Three to five sentences will do.

# %% [markdown] question="written_overfitting" points=2 needs="choose_model cv_error training_error"
# The early trees capture most of the real pattern. What is left on the training rows is mostly the
# luck of their labels, and the later trees memorise it, pushing predictions towards 0 and 1. On new
# rows that luck does not repeat, so the model is often confidently wrong, and log loss grows
# without limit for a confident miss. Training error scores the very labels that were memorised.
# CV scores each row with a model that never saw it, so memorising earns nothing there.

# %% [markdown] guide="written_overfitting" needs="choose_model cv_error training_error"
# - **0.5**: later trees fit noise, or memorise the training labels. The bare word "overfitting",
#   with nothing on what is being fitted, does not earn this.
# - **0.5**: predictions become overconfident, and log loss is large for confident misses.
# - **1**: CV scores rows that the model did not train on, and training error does not.

# %% [markdown]
# ## What to take away
#
# - Training error measures memory as well as skill. Never use it to choose a model.
# - Scores on held-out rows are honest about the model that was tested, which saw fewer rows than
#   the final one. The *best* of many such scores is a little too good, since luck helped it win.
# - CV puts every row to use in both roles. One CV error is still a noisy number, so give it with a
#   standard error, and compare models on the same folds.
#
# **Save the notebook**, and then run the last cell. It tries the saved file as the grader will,
# and names the file to upload.

# %%
submit()

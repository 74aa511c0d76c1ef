# Model-written answers. `challenge_model` is the reference, unless an answer sets it again.

# %% right="a pasted literal"
challenge_interval = REFERENCE_INTERVAL

# %% right="the lesson's helpers, with a new fold seed"
fold_losses = cv_losses(challenge_model, seed=11)
margin = 1.645 * standard_error(fold_losses)
challenge_interval = (fold_losses.mean() - margin, fold_losses.mean() + margin)

# %% right="cross_val_score and Student's t"
from scipy import stats
from sklearn.model_selection import cross_val_score

scores = -cross_val_score(challenge_model, X, y, cv=make_folds(3), scoring="neg_log_loss")
challenge_interval = stats.t.interval(0.9, len(scores) - 1, scores.mean(), stats.sem(scores))

# %% right="a bootstrap of the rows' losses, as an array"
pooled = np.concatenate(cv_row_losses(challenge_model, seed=5))
resampled = np.random.default_rng(0).choice(pooled, (500, len(pooled))).mean(axis=1)
challenge_interval = np.quantile(resampled, [0.05, 0.95])

# %% right="a rounded list"
challenge_interval = [round(end, 2) for end in REFERENCE_INTERVAL]

# %% right="honest about a poor model"
challenge_model = LGBMClassifier(n_estimators=5, verbose=-1)
fold_losses = cv_losses(challenge_model)
challenge_interval = fold_losses.mean() + np.array([-2.13, 2.13]) * standard_error(fold_losses)

# %% wrong="around an overfitted model's training loss" mistake="optimistic"
challenge_model = lightgbm(n_estimators=60)
own = row_losses(challenge_model.fit(X, y), np.arange(len(y)))
challenge_interval = own.mean() + np.array([-1.645, 1.645]) * standard_error(own)

# %% wrong="from 0 to 1" mistake="too_wide"
challenge_interval = (0, 1)

# %% wrong="the rows' standard deviation for a standard error" mistake="too_wide"
middle = np.mean(REFERENCE_INTERVAL)
challenge_interval = (middle - 1.645 * 0.4, middle + 1.645 * 0.4)

# %% wrong="the folds' spread divided by the number of rows" mistake="too_narrow"
middle = np.mean(REFERENCE_INTERVAL)
challenge_interval = (middle - 1.645 * 0.02 / len(y), middle + 1.645 * 0.02 / len(y))

# %% wrong="in bits, where the loss is in natural logarithms" mistake="pessimistic"
challenge_interval = np.array(REFERENCE_INTERVAL) / np.log(2)

# %% wrong="straight from neg_log_loss" mistake="sign_flipped"
low, high = REFERENCE_INTERVAL
challenge_interval = (-high, -low)

# %% wrong="the high end first" mistake="reversed"
challenge_interval = REFERENCE_INTERVAL[::-1]

# %% wrong="the spread of a single score" mistake="not_finite"
margin = np.std([0.55], ddof=1)
challenge_interval = (0.55 - margin, 0.55 + margin)

# %% wrong="one number" mistake="not_an_interval"
challenge_interval = np.mean(REFERENCE_INTERVAL)

# %% wrong="for a model that is not LightGBM" mistake="no_valid_model"
challenge_model = DummyClassifier()
challenge_interval = (0.68, 0.70)

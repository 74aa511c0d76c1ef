# %% right="stratified and shuffled"
from sklearn.model_selection import StratifiedKFold


def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in StratifiedKFold(k, shuffle=True, random_state=seed).split(X, y):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="cross_val_score on all cores"
from sklearn.model_selection import cross_val_score


def sorted_cv_error(model, X, y, k, seed):
    folds = KFold(k, shuffle=True, random_state=seed)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_log_loss", n_jobs=-1).mean()


# %% right="cross_val_predict, pooled"
from sklearn.model_selection import cross_val_predict


def sorted_cv_error(model, X, y, k, seed):
    folds = KFold(k, shuffle=True, random_state=seed)
    return log_loss(y, cross_val_predict(model, X, y, cv=folds, method="predict_proba"))


# %% right="shuffles, and then cuts consecutive folds"
def sorted_cv_error(model, X, y, k, seed):
    order = np.random.default_rng(seed).permutation(len(y))
    X, y = X[order], y[order]
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="shuffles, and calls the broken function"
from sklearn.utils import shuffle


def sorted_cv_error(model, X, y, k, seed):
    X, y = shuffle(X, y, random_state=seed)
    return broken_sorted(model, X, y, k, seed)


# %% right="pandas sample"
def sorted_cv_error(model, X, y, k, seed):
    table = pd.DataFrame(X).assign(label=y).sample(frac=1, random_state=seed)
    X, y = table.drop(columns="label"), table["label"].to_numpy()
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X.iloc[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X.iloc[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="old-style seeding and its own loss"
def sorted_cv_error(model, X, y, k, seed):
    np.random.seed(seed)
    order = np.random.permutation(len(y))
    losses = []
    for valid in np.array_split(order, k):
        train = np.setdiff1d(order, valid)
        q = np.clip(model.fit(X[train], y[train]).predict_proba(X[valid])[:, 1], 1e-12, 1 - 1e-12)
        losses.append(-np.mean(y[valid] * np.log(q) + (1 - y[valid]) * np.log(1 - q)))
    return float(sum(losses) / k)


# %% right="prints the broken estimate beside its own"
def sorted_cv_error(model, X, y, k, seed):
    print("before the repair:", broken_sorted(model, X, y, k, seed))
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="reverses the file" mistake="folds_follow_labels"
def sorted_cv_error(model, X, y, k, seed):
    X, y = X[::-1], y[::-1]
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="shuffles the order of the blocks" mistake="folds_follow_labels"
def sorted_cv_error(model, X, y, k, seed):
    folds = list(KFold(k).split(X))
    np.random.default_rng(seed).shuffle(folds)
    losses = []
    for train, valid in folds:
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="stratifies without a shuffle" mistake="no_shuffle"
from sklearn.model_selection import StratifiedKFold


def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in StratifiedKFold(k).split(X, y):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="deals the rows out in turn" mistake="no_shuffle"
def sorted_cv_error(model, X, y, k, seed):
    fold = np.arange(len(y)) % k
    losses = []
    for train, valid in ((fold != i, fold == i) for i in range(k)):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="rotates the file by a random amount" mistake="folds_follow_labels"
def sorted_cv_error(model, X, y, k, seed):
    order = np.roll(np.arange(len(y)), np.random.default_rng(seed).integers(len(y)))
    X, y = X[order], y[order]
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="shuffles within each label" mistake="folds_follow_labels"
def sorted_cv_error(model, X, y, k, seed):
    order = np.lexsort([np.random.default_rng(seed).random(len(y)), y])
    X, y = X[order], y[order]
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="shuffles the features but not the labels" mistake="labels_mismatched"
def sorted_cv_error(model, X, y, k, seed):
    X = np.random.default_rng(seed).permutation(X)
    losses = []
    for train, valid in KFold(k).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="a fixed seed" mistake="seed_ignored"
def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=42).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="ShuffleSplit" mistake="rows_scored_twice"
from sklearn.model_selection import ShuffleSplit


def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in ShuffleSplit(k, test_size=1 / k, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="fits to all rows" mistake="fitted_on_all_rows"
def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X, y)
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="scores hard labels" mistake="hard_labels"
def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="a constant near the truth" mistake="model_unused"
def sorted_cv_error(model, X, y, k, seed):
    return 0.56


# %% wrong="adds a standard error, to be safe" mistake="wrong_value"
def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses) + np.std(losses) / np.sqrt(k)


# %% wrong="shuffles only if the zeros come first" mistake="folds_follow_labels"
def sorted_cv_error(model, X, y, k, seed):
    folds = KFold(k, shuffle=True, random_state=seed) if (np.diff(y) >= 0).all() else KFold(k)
    losses = []
    for train, valid in folds.split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="every k-th row after a random rotation" mistake="no_shuffle"
def sorted_cv_error(model, X, y, k, seed):
    fold = np.roll(np.arange(len(y)) % k, np.random.default_rng(seed).integers(len(y)))
    losses = []
    for train, valid in ((fold != j, fold == j) for j in range(k)):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="seed or 42" mistake="seed_ignored"
def sorted_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed or 42).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)

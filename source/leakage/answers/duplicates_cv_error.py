# %% right="GroupKFold"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="StratifiedGroupKFold in cross_val_score"
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    folds = StratifiedGroupKFold(k, shuffle=True, random_state=seed)
    return -cross_val_score(model, X, y, groups=groups, cv=folds, scoring="neg_log_loss").mean()


# %% right="pandas drop_duplicates, keeping the last"
def duplicates_cv_error(model, X, y, k, seed):
    table = pd.DataFrame(X).assign(label=y).drop_duplicates(keep="last")
    X, y = table.drop(columns="label").to_numpy(), table["label"].to_numpy()
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="pandas ngroup and cross_val_predict"
from sklearn.model_selection import GroupKFold, cross_val_predict


def duplicates_cv_error(model, X, y, k, seed):
    groups = pd.DataFrame(X).groupby(list(range(X.shape[1]))).ngroup()
    q = cross_val_predict(
        model, X, y, groups=groups, cv=GroupKFold(k), method="predict_proba", n_jobs=-1
    )
    return log_loss(y, q)


# %% right="a dictionary of rows, with shuffled groups"
def duplicates_cv_error(model, X, y, k, seed):
    ids = {}
    groups = np.array([ids.setdefault(row.tobytes(), len(ids)) for row in X])
    fold = (np.random.default_rng(seed).permutation(len(ids)) % k)[groups]
    losses = []
    for train, valid in ((fold != i, fold == i) for i in range(k)):
        fitted = model.fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="unique rows with their labels, stratified"
from sklearn.model_selection import StratifiedKFold


def duplicates_cv_error(model, X, y, k, seed):
    rows = np.unique(np.column_stack([X, y]), axis=0)
    print(f"dropped {len(y) - len(rows)} copies")
    X, y = rows[:, :-1], rows[:, -1]
    losses = []
    for train, valid in StratifiedKFold(k, shuffle=True, random_state=seed).split(X, y):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="KFold over the records, with every copy following its record"
def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(np.unique(groups)):
        train, valid = np.isin(groups, train), np.isin(groups, valid)
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="drops copies, and then casts to float32"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X, axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    X = X.astype(np.float32)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="groups the copies, and scores each record once"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        valid = valid[np.unique(groups[valid], return_index=True)[1]]
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="only stratifies the folds" mistake="copies_split"
from sklearn.model_selection import StratifiedKFold


def duplicates_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in StratifiedKFold(k, shuffle=True, random_state=seed).split(X, y):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="assumes that copies are neighbours" mistake="copies_split"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.cumsum(np.r_[True, (X[1:] != X[:-1]).any(axis=1)])
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="keeps every third row" mistake="copies_split"
def duplicates_cv_error(model, X, y, k, seed):
    X, y = X[::3], y[::3]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="sorts, and assumes three of each" mistake="copies_split"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.argsort(np.lexsort(X.T)) // 3
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="drops copies within each side" mistake="copies_split"
def duplicates_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        train = train[np.unique(X[train], axis=0, return_index=True)[1]]
        valid = valid[np.unique(X[valid], axis=0, return_index=True)[1]]
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="drops by the first column" mistake="records_merged"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X[:, 0], return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="groups by the first column" mistake="records_merged"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = X[:, 0]
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="groups by the sum of the row" mistake="records_merged"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = X.sum(axis=1)
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="drops after rounding" mistake="records_merged"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X.round(3), axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="drops every row that has a copy" mistake="rows_dropped"
def duplicates_cv_error(model, X, y, k, seed):
    alone = ~pd.DataFrame(X).duplicated(keep=False).to_numpy()
    X, y = X[alone], y[alone]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="does not score rows whose copy was trained on" mistake="rows_dropped"
def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        valid = valid[~np.isin(groups[valid], groups[train])]
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="loses the pairing of rows and labels" mistake="labels_mismatched"
def duplicates_cv_error(model, X, y, k, seed):
    X = np.unique(X, axis=0)
    y = y[: len(X)]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="always five folds" mistake="wrong_fold_count"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in GroupKFold(5).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="adds up the folds" mistake="sum_for_mean"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X, axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.sum(losses)


# %% wrong="doubles the broken estimate" mistake="copies_split"
def duplicates_cv_error(model, X, y, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return 2 * np.mean(losses)


# %% wrong="adds a standard error, to be safe" mistake="wrong_value"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X, axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses) + np.std(losses) / np.sqrt(k)


# %% wrong="drops copies, with a fixed seed" mistake="seed_ignored"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique(X, axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=0).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="predicts every row and keeps the fold's"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X)[valid]))
    return np.mean(losses)


# %% right="prints the broken estimate, and then drops the copies"
def duplicates_cv_error(model, X, y, k, seed):
    print("before the repair:", broken_duplicates(model, X, y, k, seed))
    first = np.unique(X, axis=0, return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="groups after rounding to six places" mistake="records_merged"
from sklearn.model_selection import GroupKFold


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X.round(6), axis=0, return_inverse=True)[1].ravel()
    losses = []
    for train, valid in GroupKFold(k).split(X, y, groups):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% wrong="drops rows of equal length" mistake="records_merged"
def duplicates_cv_error(model, X, y, k, seed):
    first = np.unique((X**2).sum(axis=1), return_index=True)[1]
    X, y = X[first], y[first]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(log_loss(y[valid], fitted.predict_proba(X[valid]), labels=[0, 1]))
    return np.mean(losses)


# %% right="consecutive folds of the records, with their copies"
from sklearn.model_selection import PredefinedSplit, cross_val_score


def duplicates_cv_error(model, X, y, k, seed):
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    folds = PredefinedSplit(groups * k // (groups.max() + 1))
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_log_loss").mean()

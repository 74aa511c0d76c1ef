# %% right="the mean of the folds' RMSEs"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% right="a Pipeline in cross_val_score"
from sklearn.feature_selection import f_regression
from sklearn.model_selection import cross_val_score


def screening_cv_rmse(model, X, y, n_features, k, seed):
    pipeline = make_pipeline(SelectKBest(f_regression, k=n_features), model)
    folds = KFold(k, shuffle=True, random_state=seed)
    return -cross_val_score(pipeline, X, y, cv=folds, scoring="neg_root_mean_squared_error").mean()


# %% right="the root of the mean MSE, on all cores"
from sklearn.feature_selection import f_regression
from sklearn.model_selection import cross_validate


def screening_cv_rmse(model, X, y, n_features, k, seed):
    pipeline = make_pipeline(SelectKBest(f_regression, k=n_features), model)
    folds = KFold(k, shuffle=True, random_state=seed)
    result = cross_validate(pipeline, X, y, cv=folds, scoring="neg_mean_squared_error", n_jobs=-1)
    return (-result["test_score"].mean()) ** 0.5


# %% right="cross_val_predict with a score function"
from sklearn.model_selection import cross_val_predict


def screening_cv_rmse(model, X, y, n_features, k, seed):
    strength = lambda X, y: np.abs(correlations(X, y))
    pipeline = make_pipeline(SelectKBest(strength, k=n_features), model)
    folds = KFold(k, shuffle=True, random_state=seed)
    return float(np.sqrt(np.mean((cross_val_predict(pipeline, X, y, cv=folds) - y) ** 2)))


# %% right="pandas corrwith"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    table, target = pd.DataFrame(X), pd.Series(y)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = table.iloc[train].corrwith(target.iloc[train]).abs().nlargest(n_features).index
        fitted = clone(model).fit(table.iloc[train][keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(table.iloc[valid][keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% right="a loop over the columns"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        r = [np.corrcoef(X[train, j], y[train])[0, 1] for j in range(X.shape[1])]
        keep = sorted(range(len(r)), key=lambda j: -(r[j] ** 2))[:n_features]
        fitted = model.fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% right="a generator of folds, in float32"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    def folds():
        fold = np.random.default_rng(seed).permutation(len(y)) % k
        for i in range(k):
            yield fold != i, fold == i

    X, y = X.astype("float32"), y.astype("float32")
    losses = []
    for train, valid in folds():
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% right="prints training errors and a baseline"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    print("baseline", y.std())
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        print(
            "training R2",
            clone(model).fit(X[train][:, keep], y[train]).score(X[train][:, keep], y[train]),
        )
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="screens inside the loop, from all rows" mistake="step_fitted_once"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X, y)))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="screens in the first fold only" mistake="step_fitted_once"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    train, _ = next(KFold(k, shuffle=True, random_state=seed).split(X))
    keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="screens anew on the validation rows" mistake="step_refitted"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        again = np.argsort(np.abs(correlations(X[valid], y[valid])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, again]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="shortlists half of the columns on all rows" mistake="step_saw_validation"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    X = X[:, np.argsort(np.abs(correlations(X, y)))[X.shape[1] // 2 :]]
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="standardises on all rows to correlate" mistake="step_saw_validation"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(Z[train].T @ (y[train] - y[train].mean())))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="signed correlation" mistake="wrong_step"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(correlations(X[train], y[train]))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="covariance for correlation" mistake="wrong_step"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(X[train].T @ (y[train] - y[train].mean())))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="assumes that the columns are centred" mistake="wrong_step"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        strength = np.abs(X[train].T @ y[train]) / np.linalg.norm(X[train], axis=0)
        keep = np.argsort(strength)[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="predicts from the columns in another order" mistake="step_refitted"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(
            np.sqrt(np.mean((fitted.predict(X[valid][:, np.sort(keep)]) - y[valid]) ** 2))
        )
    return np.mean(losses)


# %% wrong="drops the screening" mistake="step_dropped"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        fitted = clone(model).fit(X[train], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="one column too few" mistake="wrong_feature_count"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:-1]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="forgets the root" mistake="wrong_loss"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2))
    return np.mean(losses)


# %% wrong="a formula near the truth" mistake="model_unused"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    return 1.13 * y.std()


# %% wrong="returns the last fold" mistake="last_fold_only"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return losses[-1]


# %% wrong="no shuffle" mistake="no_shuffle"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses)


# %% wrong="adds a standard error, to be safe" mistake="wrong_value"
def screening_cv_rmse(model, X, y, n_features, k, seed):
    losses = []
    for train, valid in KFold(k, shuffle=True, random_state=seed).split(X):
        keep = np.argsort(np.abs(correlations(X[train], y[train])))[-n_features:]
        fitted = clone(model).fit(X[train][:, keep], y[train])
        losses.append(np.sqrt(np.mean((fitted.predict(X[valid][:, keep]) - y[valid]) ** 2)))
    return np.mean(losses) + np.std(losses) / np.sqrt(k)

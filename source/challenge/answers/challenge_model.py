# Model-written answers. `REFERENCE_PARAMS` stands for the reference of the course's own data.

# %% right="a literal, as check prints it"
challenge_model = LGBMClassifier(**REFERENCE_PARAMS, verbose=-1)

# %% right="fitted, on every core and with a generator for a seed"
import lightgbm as lgb

challenge_model = lgb.LGBMClassifier(n_jobs=-1, random_state=np.random.RandomState(3))
challenge_model.set_params(**REFERENCE_PARAMS)
challenge_model.fit(X, y)

# %% right="LightGBM's own names, and numpy numbers"
found = REFERENCE_PARAMS
challenge_model = LGBMClassifier(
    num_boost_round=np.int64(found["n_estimators"]),
    learning_rate=np.float64(found["learning_rate"]),
    num_leaves=np.int32(found["num_leaves"]),
    min_data_in_leaf=found["min_child_samples"],
    feature_fraction=found["colsample_bytree"],
    lambda_l2=found["reg_lambda"],
    objective="binary",
    device="cpu",
)

# %% right="half the learning rate, and twice the trees"
found = REFERENCE_PARAMS
challenge_model = lightgbm(**found).set_params(
    learning_rate=found["learning_rate"] / 2, n_estimators=2 * found["n_estimators"]
)

# %% right="a few more trees"
found = REFERENCE_PARAMS
challenge_model = lightgbm(**found).set_params(n_estimators=round(1.1 * found["n_estimators"]))

# %% right="a fitted grid search"
from sklearn.model_selection import GridSearchCV

found = REFERENCE_PARAMS
challenge_model = GridSearchCV(
    lightgbm(**found),
    {"n_estimators": [1, found["n_estimators"]]},
    scoring="neg_log_loss",
    cv=make_folds()[:1],
    n_jobs=-1,
).fit(X, y)

# %% right="a random search over a one-step Pipeline, without a refit"
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import Pipeline

grid = {f"trees__{name}": [value] for name, value in REFERENCE_PARAMS.items()}
search = RandomizedSearchCV(
    Pipeline([("trees", lightgbm())]), grid, n_iter=1, cv=make_folds()[:1], refit=False
)
search.fit(X, y)
challenge_model = search

# %% right="stopped early, far below its number of trees"
import lightgbm as lgb

found = REFERENCE_PARAMS


def stop_where_cv_said(env):
    if env.iteration == found["n_estimators"] + 4:
        raise lgb.callback.EarlyStopException(found["n_estimators"] - 1, [])


challenge_model = lightgbm(**found | {"n_estimators": 10_000})
challenge_model.fit(X, y, callbacks=[stop_where_cv_said])

# %% wrong="the default model" mistake="no_better_than_default"
challenge_model = LGBMClassifier()

# %% wrong="tuned on training loss" mistake="no_better_than_default"
challenge_model = LGBMClassifier(n_estimators=120, learning_rate=0.3, min_child_samples=5)

# %% wrong="only the number of trees is tuned" mistake="partly_tuned"
challenge_model = LGBMClassifier(n_estimators=60)

# %% wrong="another library's booster" mistake="not_lightgbm"
from sklearn.ensemble import HistGradientBoostingClassifier

challenge_model = HistGradientBoostingClassifier(max_leaf_nodes=4)

# %% wrong="the parameters, without a model" mistake="not_lightgbm"
challenge_model = REFERENCE_PARAMS

# %% wrong="a Pipeline that selects features first" mistake="not_lightgbm"
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline

challenge_model = make_pipeline(SelectKBest(k=8), lightgbm(**REFERENCE_PARAMS))

# %% wrong="a search that was never fitted" mistake="search_unfinished"
from sklearn.model_selection import GridSearchCV

challenge_model = GridSearchCV(lightgbm(), {"num_leaves": [4, 8]})

# %% wrong="reads its splits from a file" mistake="files_or_hosts"
challenge_model = LGBMClassifier(**REFERENCE_PARAMS, forced_splits="splits.json")

# %% wrong="fifty thousand trees" mistake="past_limit"
challenge_model = LGBMClassifier(n_estimators=50_000, learning_rate=0.0002, num_leaves=4)

# %% wrong="a percentage for a share" mistake="bad_parameter"
challenge_model = LGBMClassifier(num_leaves=4, colsample_bytree=60)

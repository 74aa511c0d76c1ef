# %% [markdown]
# # Doubling

# %%
from foldlab import check, submit


# %% question="double"
def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION


# %%
check("double")

# %%
submit()

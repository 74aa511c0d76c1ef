"""The checks that `check()` runs in your notebook. The grader adds hidden ones."""

from . import columns, forward, grouped, oversampled, weighted

CHECKS = [*grouped.CHECKS, *forward.CHECKS, *oversampled.CHECKS, *weighted.CHECKS, *columns.CHECKS]

"""Worlds whose true risk is known. These three names are the practice world's."""

from simulator.practice import bayes_risk, simulate, true_risk

__all__ = ["bayes_risk", "simulate", "true_risk"]

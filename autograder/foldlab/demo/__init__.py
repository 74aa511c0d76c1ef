"""A simulated class, taken through the same steps as a real one."""

from foldlab.demo.steps import run
from foldlab.demo.students import simulate_class

__all__ = ["run", "simulate_class"]

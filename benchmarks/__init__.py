"""`make bench`: what grading costs, beside stock nbgrader and Otter. See docs/performance.md."""

"""Hides an optional package of jsonschema's from the tools that tests start, such as nbgrader.

Importing it takes longer than all the rest of their start-up. foldlab hides it from itself too.
"""

raise ImportError

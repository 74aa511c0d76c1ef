"""A lab with a held-out set: making its data, reading an entry and scoring it."""

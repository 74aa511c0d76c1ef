"""The part of a review that runs in the analysis's own process. It reports, and never judges.

1. `rewriting` compiles the code so that each operation becomes a `calls.Call`, and `running` runs
   it, with `surroundings` and `older` standing in for its author's machine.
2. `first_run` sees each call once. `following` makes `events` of the tables and knows their rows,
   `predicting` follows predictions to a score, `picking` follows scores to a choice, and `tuning`
   follows a chosen setting to the next model.
3. `summary` turns that into evidence.
4. `rerun` repeats the run with some rows disturbed, and `experiments` compares the two.
"""

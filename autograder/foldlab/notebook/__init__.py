"""What `check()`, `submit()` and `review()` do in a student's notebook."""

"""What `check()` and `submit()` do in a student's notebook."""

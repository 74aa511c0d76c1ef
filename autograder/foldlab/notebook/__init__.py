"""What `check()` and `submit()` do in a student's notebook."""

# Both import lazily: the handout's format is also needed where nothing is checked.


def show_check(question: str) -> None:
    from foldlab.notebook.checking import check_answer
    from foldlab.notebook.display import show

    show(lambda: check_answer(question))


def show_submission(notebook: str | None = None) -> None:
    from foldlab.notebook.display import show
    from foldlab.notebook.submission import try_submission

    show(lambda: try_submission(notebook))

"""What differs for a challenge in format 1, which keeps its data and its marks."""

"""The side-by-side benchmark that bench/run drives."""

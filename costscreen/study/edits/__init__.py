"""What the analyst's edits do to a study's inputs: each goes from one value to the next."""

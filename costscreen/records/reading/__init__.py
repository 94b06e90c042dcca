"""From a file to a `Table`: a reader for each family of formats, and one search for the table."""

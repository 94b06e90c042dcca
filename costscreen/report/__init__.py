"""The test and its evidence as words, tables and charts, for any medium to lay out."""

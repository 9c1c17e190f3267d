"""Reading and writing `gradebook.db`: a lesson's cells, the scores and the stored results."""

"""The playground. `setup`, `points`, `run` and `script` are its model, and draw nothing."""

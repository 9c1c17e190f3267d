"""From a submitted folder to scores in the gradebook and a notebook in `autograded/`."""

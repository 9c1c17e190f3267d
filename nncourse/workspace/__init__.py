"""The learner's own folder of lessons: starting it, updating it, and seeing what is left."""

"""A made-up class, labelled as simulated, to try the course on."""

"""Due dates, extensions and late penalties."""

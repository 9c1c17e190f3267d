"""From an LMS download to `submitted/`. `command.collect` is the way in."""

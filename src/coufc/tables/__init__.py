"""Tables: scores become files that people read."""

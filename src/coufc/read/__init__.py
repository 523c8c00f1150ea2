"""Read: files and arrays become one aligned data set."""

"""Repeats the kept calls of a script with other values, and writes those values into its source."""

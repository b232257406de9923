"""Gives a watched program the values of its sliders, and tells the window of its calls."""

"""Tries other forms of the calls that the hook has kept, and reports the edits that make a frame faster.

`order` reads the calls, `source` and `flow` find which result goes where, `probing` times each call in each form,
`search` picks a form for each, `advice` replays that choice against the program's own, and `rewriting` writes the edit.
"""

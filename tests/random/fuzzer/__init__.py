"""The parts of fuzz.py: programs of each kind, the targets that run them, and what is done with a failure."""

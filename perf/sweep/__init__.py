"""The parts of perf.py: it builds and runs kiln_perf, and then prints, saves and plots what that measured."""

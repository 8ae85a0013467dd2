#!/usr/bin/env python3
"""Times Kiln beside its peers. Try `./perf.py reverse`, or `./perf.py --help`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "perf"))

from sweep.main import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

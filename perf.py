#!/usr/bin/env python3
"""Times Kiln beside its peers. Try `./perf.py reverse`, or `./perf.py --help`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "perf"))

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036 (older ones cannot even import the rest)
        print("perf.py: this needs Python 3.10 or later", file=sys.stderr)
        sys.exit(2)

    from sweep.main import main

    sys.exit(main(sys.argv[1:]))

"""`python -m minicomm` is the `minicomm` command."""

import sys

from minicomm.cli import main

if __name__ == "__main__":
    sys.exit(main())

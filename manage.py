#!/usr/bin/env python
"""Django's usual entry point, which does the same as `chaperone manage`."""

import sys

from chaperone.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])

"""The plangate command."""

import signal
import sys

from plangate._native import run


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the native code returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())

"""The real command, on a wall clock that jumps: each line of input is its distance from the true time."""

import sys
import threading
import time


def _follow(clock):
    shifted = 0.0
    # Unbuffered, or the read would hold a lock that the interpreter needs at exit.
    for line in sys.stdin.buffer.raw:
        clock.shift(float(line) - shifted)
        shifted = float(line)


if __name__ == "__main__":
    # Here, since each of the scheduler's children imports this module again.
    import time_machine

    from daemons.cli.main import main

    threading.Thread(target=_follow, args=[time_machine.travel(time.time()).start()], daemon=True).start()
    main()

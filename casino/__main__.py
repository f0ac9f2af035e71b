"""The `casino` command, and `python -m casino`."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress


def main() -> None:
    # The libraries make a great many lasting objects, which the collector would sweep many times.
    gc.set_threshold(1_000_000)
    try:
        # Imported here so that Ctrl-C during start-up is as quiet as it is later.
        from casino.cli.app import run

        status = run()
    except KeyboardInterrupt:
        status = 130
    with suppress(OSError):
        sys.stdout.flush()
    if status and threading.active_count() > 1:
        # A worker may be deep in Numba's compiler, which can crash if Python shuts down around it.
        os._exit(status)
    loading = sys.modules.get("casino.policy.loading")
    if loading and not loading.USERS_FILES:
        # Taking the libraries apart is a tenth of a short command. Only a user's code may need it,
        # for a file that it has left open.
        atexit._run_exitfuncs()
        os._exit(status)
    gc.freeze()  # spare it the last sweeps, too
    sys.exit(status)


# CPython maps a small chunk of stack for each call that crosses the end of the last, and a loop in
# an import that lies just there costs a tenth of a short command. A large frame gets a large chunk.
main.__code__ = main.__code__.replace(co_stacksize=1 << 16)

if __name__ == "__main__":
    main()

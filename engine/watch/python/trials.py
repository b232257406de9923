"""`umatscope watch` runs this file with the watched program's Python, once that program has ended."""

import os
import sys

if __name__ == "__main__":
    folder = sys.argv[1]
    # What OpenCV and the drivers print here is no output of the program.
    if len(sys.argv) == 2:
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    from umatscope_trials import main, pool

    main.run(folder) if len(sys.argv) == 2 else pool.serve()

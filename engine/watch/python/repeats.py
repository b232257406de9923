"""The window runs this file with the watched program's Python, to repeat a script's calls and to read its source.

Each line of its input is a request in JSON, and each line of its output the answer.
"""

import json
import os
import sys

if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    # What OpenCV and the drivers print is no answer.
    os.dup2(2, 1)
    folder = sys.argv[1]
    repeater = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "write" in request:
            from umatscope_repeats.writing import plan

            answer = plan(request["write"], folder)
        else:
            from umatscope_repeats.repeating import Repeater

            repeater = repeater or Repeater(folder)
            answer = repeater.repeat(request["process"], request["is_loop"], tuple(request["selected"]))
        print(json.dumps(answer), file=answers, flush=True)

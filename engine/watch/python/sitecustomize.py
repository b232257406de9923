"""Python runs this file before the watched program, since `umatscope watch` puts its folder on PYTHONPATH.

It keeps to syntax that every Python reads, and whatever fails here leaves the program to run unwatched.
"""

import os
import sys

try:
    import umatscope_hook

    umatscope_hook.install()
except Exception:
    pass

# The program gets its own search path back, and the sitecustomize that this file has hidden.
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
_this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    # Python expects to find a module of this name afterwards.
    sys.modules["sitecustomize"] = _this_module
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise

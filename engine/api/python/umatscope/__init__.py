"""Runs the chains that were tuned in UMatScope, on NumPy arrays and on cv2.UMat.

    chain = umatscope.Chain("nuclei.json")
    result = chain(image)
    print(result.count, result.objects["area"])

"import umatscope.cv2 as cv2" puts some of OpenCV's own functions on the same kernels.
"""

from ._chain import Chain, Result
from ._library import Error, version

__all__ = ["Chain", "Error", "Result"]
__version__ = version().decode()

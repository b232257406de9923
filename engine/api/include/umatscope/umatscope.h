// The C interface of the UMatScope library. docs/library.md is its manual.
//
// Any thread may call any function, and the calls take turns. Each returns once its work has ended. Texts are UTF-8.
#ifndef UMATSCOPE_UMATSCOPE_H
#define UMATSCOPE_UMATSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(performance-enum-size)

enum UMatScopeStatus {
    UMatScopeDone,
    /// umatscopeError has the cause.
    UMatScopeFailed,
    /// Only for OpenCV's functions: nothing was written, and OpenCV should do the call.
    UMatScopeDeclined
};

enum UMatScopeNumber { UMatScopeCount, UMatScopeThresh, UMatScopeShare, UMatScopePages };
enum UMatScopePicture { UMatScopeResultImage, UMatScopeLabels };

// NOLINTEND(performance-enum-size)

/// Pixels of the caller's, on the host or in an OpenCL buffer. The library keeps no pointer to them after a call.
struct UMatScopeImage {
    int32_t width;
    int32_t height;
    /// From 1 to 4, interleaved.
    int32_t channels;
    /// As in OpenCV, from CV_8U (0) to CV_64F (6).
    int32_t depth;
    /// The bytes from one row to the next.
    size_t step;
    /// The first pixel on the host, or null.
    void* pixels;
    /// Otherwise a cl_mem, the bytes in front of the first pixel, and the in-order cl_command_queue to work on.
    void* buffer;
    size_t offset;
    void* queue;
    /// Not 0 for a region of a larger image, whose neighbours OpenCV's filters would read.
    int32_t isRegion;
};

/// What a chain is made of. Any text can be null.
struct UMatScopeChainOrder {
    /// The name of a recipe, or else its JSON.
    const char* recipeFile;
    const char* recipeText;
    /// Options of "umatscope run", which win over the recipe. Single or double quotes keep a word together.
    const char* options;
    /// As --device takes it.
    const char* device;
    /// "bgr", which is the default, or "rgb".
    const char* colours;
};

struct UMatScopeColumn {
    const char* name;
    /// One for each object. The values of the next column follow them directly.
    const double* values;
    int32_t holdsWholeNumbers;
};

struct UMatScopeChain;
struct UMatScopeResult;

const char* umatscopeVersion(void);
/// Why this thread's latest failed call has failed.
const char* umatscopeError(void);

// The functions that give an int give a UMatScopeStatus.

/// It does not start OpenCL.
int umatscopeOpenChain(const struct UMatScopeChainOrder* order, struct UMatScopeChain** chain);
/// An order for the same chain, which needs neither a recipe's nor a kernel's file.
/// Its texts live as long as the chain does.
int umatscopeOrderOf(struct UMatScopeChain* chain, struct UMatScopeChainOrder* order);
/// The chain's results stay valid.
void umatscopeCloseChain(struct UMatScopeChain* chain);
/// For a step such as motion, the chain's previous image is the frame before.
int umatscopeRun(struct UMatScopeChain* chain, const struct UMatScopeImage* image, struct UMatScopeResult** result);
/// Reads a page of a file, counted from 1, as "umatscope run" does. The chain keeps a stack or a video open.
int umatscopeRunFile(struct UMatScopeChain* chain, const char* file, int page, struct UMatScopeResult** result);

void umatscopeFreeResult(struct UMatScopeResult* result);
/// For a UMatScopeNumber. It is NaN where the chain has no such number.
int umatscopeNumber(struct UMatScopeResult* result, int which, double* value);
/// Sets the size, the channels and the depth to those of a UMatScopePicture, and all else to 0.
int umatscopeShape(struct UMatScopeResult* result, int which, struct UMatScopeImage* shape);
/// Writes that picture into an image of its shape.
int umatscopeFetch(struct UMatScopeResult* result, int which, const struct UMatScopeImage* into);
// Both lists end with a null text, and live as long as the result.
int umatscopeObjects(struct UMatScopeResult* result, const struct UMatScopeColumn** columns, size_t* rows);
int umatscopeNotices(struct UMatScopeResult* result, const char* const** notices);

// OpenCV's functions, with its arguments. Each gives what OpenCV gives on a Mat, or declines. With a null `dst` it only
// tells whether it would try, so that the caller need not make one in vain. `dst` may overlap `src`.

/// Every function declines an image with fewer samples.
size_t umatscopeLeastSamples(void);
int umatscopeThreshold(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, double maxval, int type,
                       double* thresh);
int umatscopeAdaptiveThreshold(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, double maxval,
                               int method, int type, int blockSize, double offset);
int umatscopeGaussianBlur(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, int width, int height,
                          double sigmaX, double sigmaY, int border);
int umatscopeMedianBlur(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, int size);
/// With OpenCV's default for the border's value. A null `element` is an empty one.
int umatscopeMorphology(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, int operation,
                        const struct UMatScopeImage* element, int anchorX, int anchorY, int iterations, int border);
/// `dst` is of CV_32S, and `count` includes the background. `stats` and `centroids` are both null or both wanted. They
/// get 5 and 2 numbers for each label, which last until this thread calls the function again.
int umatscopeConnectedComponents(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, int connectivity,
                                 int* count, const int32_t** stats, const double** centroids);
/// `dst` is of CV_32F.
int umatscopeDistanceTransform(const struct UMatScopeImage* src, const struct UMatScopeImage* dst, int distanceType,
                               int maskSize);

#ifdef __cplusplus
}
#endif

#endif

// UMatScope's chains and functions for cv::Mat and cv::UMat, in C++11. docs/library.md is the manual.
// It is compiled into the caller's program, so it works with whichever OpenCV that uses.
#pragma once

#include <umatscope/umatscope.h>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace umatscope {
inline namespace v1 {

/// Any failure of a chain. The functions that have OpenCV's names throw what OpenCV throws.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

inline void check(int status) {
    if (status == UMatScopeFailed)
        throw Error(umatscopeError());
}

/// Describes a Mat or a UMat to the library, and holds its pixels meanwhile.
class Held {
public:
    Held(cv::InputArray array, cv::AccessFlag access) {
        if (array.isUMat())
            m_umat = array.getUMat();
        // A UMat has no buffer where OpenCV's OpenCL is off, and gives none while it is mapped.
        void* buffer =
            !m_umat.empty() && m_umat.u->refcount == 0 && m_umat.u->handle != nullptr ? m_umat.handle(access) : nullptr;
        if (buffer != nullptr) {
            describe(m_umat);
            m_image.buffer = buffer;
            m_image.offset = m_umat.offset;
            m_image.queue = cv::ocl::Queue::getDefault().ptr();
        } else {
            m_mat = array.isUMat() ? m_umat.getMat(access) : array.getMat();
            describe(m_mat);
            m_image.pixels = m_mat.data;
        }
    }

    const UMatScopeImage* image() const { return &m_image; }

private:
    template <class Matrix>
    void describe(const Matrix& matrix) {
        if (matrix.dims != 2)
            return;
        m_image.width = matrix.cols;
        m_image.height = matrix.rows;
        m_image.channels = matrix.channels();
        m_image.depth = matrix.depth();
        m_image.step = matrix.step[0];
        m_image.isRegion = matrix.isSubmatrix();
    }

    // The Mat can be a mapping of the UMat, so it has to end first.
    cv::UMat m_umat;
    cv::Mat m_mat;
    UMatScopeImage m_image{};
};

template <class Ours>
bool tryOurs(cv::InputArray src, cv::OutputArray dst, int depth, const Ours& ours) {
    const Held source(src, cv::ACCESS_READ);
    if (ours(source.image(), nullptr) != UMatScopeDone)
        return false;
    dst.create(src.size(), CV_MAKETYPE(depth < 0 ? src.depth() : depth, src.channels()));
    return ours(source.image(), Held(dst, cv::ACCESS_RW).image()) == UMatScopeDone;
}

/// Calls `theirs` with the source, unless `ours` has done the work. A `depth` of -1 is the source's.
template <class Ours, class Theirs>
void either(cv::InputArray src, cv::OutputArray dst, int depth, const Ours& ours, const Theirs& theirs) {
    if (!(src.isMat() || src.isUMat()) || !(dst.isMat() || dst.isUMat()) || dst.fixedType() || dst.fixedSize())
        return theirs(src);
    // The result can be the very object that the source is, and making it anew must not lose the pixels.
    const cv::Mat mat = src.isMat() ? src.getMat() : cv::Mat();
    const cv::UMat umat = src.isUMat() ? src.getUMat() : cv::UMat();
    const cv::_InputArray kept = src.isMat() ? cv::_InputArray(mat) : cv::_InputArray(umat);
    if (!tryOurs(kept, dst, depth, ours))
        theirs(kept);
}

using Pixels = const UMatScopeImage*;

} // namespace detail

/// One run of a chain. Each part is worked out when it is asked for, from the image as it was at the run.
class Result {
public:
    explicit Result(UMatScopeResult* handle) : m_handle(handle, umatscopeFreeResult) {}

    /// What the chain's last step gave, into a Mat or a UMat. A region of the right size is filled where it lies.
    void image(cv::OutputArray into) const { fetch(UMatScopeResultImage, into); }
    cv::Mat image() const { return asMat(UMatScopeResultImage); }
    /// Each object's id in its pixels, as CV_32S. Like `count` and `objects`, it needs a binary result.
    void labels(cv::OutputArray into) const { fetch(UMatScopeLabels, into); }
    cv::Mat labels() const { return asMat(UMatScopeLabels); }

    int count() const { return static_cast<int>(number(UMatScopeCount)); }
    /// NaN for a selection without one, such as a local method.
    double thresh() const { return number(UMatScopeThresh); }
    /// The selected part of the pixels that hold data, from 0 to 1. It is NaN where the result cannot tell.
    double share() const { return number(UMatScopeShare); }

    /// The pages or frames of the file that `runFile` has read, and otherwise 1.
    int pages() const { return static_cast<int>(number(UMatScopePages)); }

    std::vector<std::string> notices() const {
        const char* const* text = nullptr;
        detail::check(umatscopeNotices(m_handle.get(), &text));
        std::vector<std::string> all;
        for (; *text != nullptr; ++text)
            all.emplace_back(*text);
        return all;
    }

    /// Each column of the table of objects, by its name in the CSV file.
    std::map<std::string, std::vector<double>> objects() const {
        const UMatScopeColumn* column = nullptr;
        size_t rows = 0;
        detail::check(umatscopeObjects(m_handle.get(), &column, &rows));
        std::map<std::string, std::vector<double>> all;
        for (; column->name != nullptr; ++column)
            all[column->name].assign(column->values, column->values + rows);
        return all;
    }

private:
    double number(int which) const {
        double value = 0;
        detail::check(umatscopeNumber(m_handle.get(), which, &value));
        return value;
    }

    void fetch(int which, cv::OutputArray into) const {
        UMatScopeImage shape{};
        detail::check(umatscopeShape(m_handle.get(), which, &shape));
        into.create(shape.height, shape.width, CV_MAKETYPE(shape.depth, shape.channels));
        detail::check(umatscopeFetch(m_handle.get(), which, detail::Held(into, cv::ACCESS_RW).image()));
    }

    cv::Mat asMat(int which) const {
        cv::Mat made;
        fetch(which, made);
        return made;
    }

    std::shared_ptr<UMatScopeResult> m_handle;
};

/// The order of an image's channels.
enum class Colours : bool { Bgr, Rgb };

/// The steps of a recipe. A `device` is as --device takes it.
class Chain {
public:
    explicit Chain(const std::string& recipeFile, const std::string& device = "", Colours colours = Colours::Bgr)
        : Chain(recipeFile.c_str(), nullptr, nullptr, device, colours) {}

    /// From options of "umatscope run", such as "--before blur:1 --thresh otsu".
    static Chain fromOptions(const std::string& options, const std::string& device = "",
                             Colours colours = Colours::Bgr) {
        return {nullptr, nullptr, options.c_str(), device, colours};
    }

    /// From the text of a recipe.
    static Chain fromJson(const std::string& recipe, const std::string& device = "", Colours colours = Colours::Bgr) {
        return {nullptr, recipe.c_str(), nullptr, device, colours};
    }

    /// For a step such as motion, the image of the call before is the frame before.
    Result operator()(cv::InputArray image) const {
        if (image.dims() > 2)
            throw Error("the matrix has more than two dimensions");
        UMatScopeResult* made = nullptr;
        detail::check(umatscopeRun(m_handle.get(), detail::Held(image, cv::ACCESS_READ).image(), &made));
        return Result(made);
    }

    /// Reads a page as "umatscope run" does, with the file's channels, no-data and pixel size.
    Result runFile(const std::string& file, int page = 1) const {
        UMatScopeResult* made = nullptr;
        detail::check(umatscopeRunFile(m_handle.get(), file.c_str(), page, &made));
        return Result(made);
    }

private:
    Chain(const char* file, const char* text, const char* options, const std::string& device, Colours colours) {
        const UMatScopeChainOrder order{file, text, options, device.c_str(), colours == Colours::Rgb ? "rgb" : "bgr"};
        UMatScopeChain* made = nullptr;
        detail::check(umatscopeOpenChain(&order, &made));
        m_handle.reset(made);
    }

    struct Close {
        void operator()(UMatScopeChain* chain) const { umatscopeCloseChain(chain); }
    };

    std::unique_ptr<UMatScopeChain, Close> m_handle;
};

// Each of these gives what OpenCV gives on a Mat. Where it could not, or would not be faster, OpenCV does the call.

inline double threshold(cv::InputArray src, cv::OutputArray dst, double thresh, double maxval, int type) {
    double used = 0;
    detail::either(
        src, dst, -1,
        [&](detail::Pixels from, detail::Pixels to) { return umatscopeThreshold(from, to, maxval, type, &used); },
        [&](cv::InputArray from) { used = cv::threshold(from, dst, thresh, maxval, type); });
    return used;
}

inline void adaptiveThreshold(cv::InputArray src, cv::OutputArray dst, double maxValue, int adaptiveMethod,
                              int thresholdType, int blockSize, double offset) {
    detail::either(
        src, dst, -1,
        [&](detail::Pixels from, detail::Pixels to) {
            return umatscopeAdaptiveThreshold(from, to, maxValue, adaptiveMethod, thresholdType, blockSize, offset);
        },
        [&](cv::InputArray from) {
            cv::adaptiveThreshold(from, dst, maxValue, adaptiveMethod, thresholdType, blockSize, offset);
        });
}

// NOLINTNEXTLINE(readability-identifier-naming)
inline void GaussianBlur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, double sigmaX, double sigmaY = 0,
                         int borderType = cv::BORDER_DEFAULT) {
    detail::either(
        src, dst, -1,
        [&](detail::Pixels from, detail::Pixels to) {
            return umatscopeGaussianBlur(from, to, ksize.width, ksize.height, sigmaX, sigmaY, borderType);
        },
        [&](cv::InputArray from) { cv::GaussianBlur(from, dst, ksize, sigmaX, sigmaY, borderType); });
}

inline void medianBlur(cv::InputArray src, cv::OutputArray dst, int ksize) {
    detail::either(
        src, dst, -1, [&](detail::Pixels from, detail::Pixels to) { return umatscopeMedianBlur(from, to, ksize); },
        [&](cv::InputArray from) { cv::medianBlur(from, dst, ksize); });
}

inline void morphologyEx(cv::InputArray src, cv::OutputArray dst, int op, cv::InputArray kernel,
                         cv::Point anchor = cv::Point(-1, -1), int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                         const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue()) {
    detail::either(
        src, dst, -1,
        [&](detail::Pixels from, detail::Pixels to) -> int {
            if (borderValue != cv::morphologyDefaultBorderValue())
                return UMatScopeDeclined;
            const detail::Held element(kernel, cv::ACCESS_READ);
            return umatscopeMorphology(from, to, op, kernel.empty() ? nullptr : element.image(), anchor.x, anchor.y,
                                       iterations, borderType);
        },
        [&](cv::InputArray from) {
            if (op == cv::MORPH_ERODE || op == cv::MORPH_DILATE)
                (op == cv::MORPH_ERODE ? cv::erode : cv::dilate)(from, dst, kernel, anchor, iterations, borderType,
                                                                 borderValue);
            else
                cv::morphologyEx(from, dst, op, kernel, anchor, iterations, borderType, borderValue);
        });
}

inline void erode(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor = cv::Point(-1, -1),
                  int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                  const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue()) {
    umatscope::morphologyEx(src, dst, cv::MORPH_ERODE, kernel, anchor, iterations, borderType, borderValue);
}

inline void dilate(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor = cv::Point(-1, -1),
                   int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                   const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue()) {
    umatscope::morphologyEx(src, dst, cv::MORPH_DILATE, kernel, anchor, iterations, borderType, borderValue);
}

inline int connectedComponents(cv::InputArray image, cv::OutputArray labels, int connectivity = 8, int ltype = CV_32S) {
    int count = 0;
    detail::either(
        image, labels, CV_32S,
        [&](detail::Pixels from, detail::Pixels to) -> int {
            return ltype != CV_32S ? UMatScopeDeclined
                                   : umatscopeConnectedComponents(from, to, connectivity, &count, nullptr, nullptr);
        },
        [&](cv::InputArray from) { count = cv::connectedComponents(from, labels, connectivity, ltype); });
    return count;
}

inline int connectedComponentsWithStats(cv::InputArray image, cv::OutputArray labels, cv::OutputArray stats,
                                        cv::OutputArray centroids, int connectivity = 8, int ltype = CV_32S) {
    int count = 0;
    detail::either(
        image, labels, CV_32S,
        [&](detail::Pixels from, detail::Pixels to) -> int {
            const int32_t* boxes = nullptr;
            const double* centres = nullptr;
            const int status = ltype != CV_32S
                                   ? UMatScopeDeclined
                                   : umatscopeConnectedComponents(from, to, connectivity, &count, &boxes, &centres);
            if (status == UMatScopeDone && to != nullptr) {
                cv::Mat(count, 5, CV_32S, const_cast<int32_t*>(boxes)).copyTo(stats);
                cv::Mat(count, 2, CV_64F, const_cast<double*>(centres)).copyTo(centroids);
            }
            return status;
        },
        [&](cv::InputArray from) {
            count = cv::connectedComponentsWithStats(from, labels, stats, centroids, connectivity, ltype);
        });
    return count;
}

inline void distanceTransform(cv::InputArray src, cv::OutputArray dst, int distanceType, int maskSize,
                              int dstType = CV_32F) {
    detail::either(
        src, dst, CV_32F,
        [&](detail::Pixels from, detail::Pixels to) -> int {
            return dstType != CV_32F ? UMatScopeDeclined : umatscopeDistanceTransform(from, to, distanceType, maskSize);
        },
        [&](cv::InputArray from) { cv::distanceTransform(from, dst, distanceType, maskSize, dstType); });
}

// OpenCV does every call of these three forms.

inline int connectedComponents(cv::InputArray image, cv::OutputArray labels, int connectivity, int ltype, int ccltype) {
    return cv::connectedComponents(image, labels, connectivity, ltype, ccltype);
}

inline int connectedComponentsWithStats(cv::InputArray image, cv::OutputArray labels, cv::OutputArray stats,
                                        cv::OutputArray centroids, int connectivity, int ltype, int ccltype) {
    return cv::connectedComponentsWithStats(image, labels, stats, centroids, connectivity, ltype, ccltype);
}

inline void distanceTransform(cv::InputArray src, cv::OutputArray dst, cv::OutputArray labels, int distanceType,
                              int maskSize, int labelType = cv::DIST_LABEL_CCOMP) {
    cv::distanceTransform(src, dst, labels, distanceType, maskSize, labelType);
}

} // namespace v1
} // namespace umatscope

// The C interface. No exception leaves this file.
#include "engine/api/ChainRunner.h"
#include "engine/api/FunctionRun.h"
#include "engine/api/Functions.h"
#include "engine/api/Runtime.h"
#include "engine/base/PerProcess.h"

using namespace umatscope;

namespace {

std::string& latestError() {
    thread_local std::string text;
    return text;
}

/// `work` gives false to decline.
template <class Work>
int statusOf(const Work& work) {
    try {
        return work() ? UMatScopeDone : UMatScopeDeclined;
    } catch (const std::exception& exception) {
        const Error error = Error::from(exception);
        latestError() = error.what() + (error.details().buildLog.empty() ? "" : '\n' + error.details().buildLog);
        return UMatScopeFailed;
    }
}

template <class T>
T& given(T* pointer) {
    if (pointer == nullptr)
        throw Error("an argument is null");
    return *pointer;
}

template <class Enum>
Enum oneOf(int which, Enum last) {
    if (which < 0 || which > last)
        throw Error("a result has nothing with the number " + std::to_string(which));
    return static_cast<Enum>(which);
}

} // namespace

struct UMatScopeChain {
    ChainOrder order;
    OfThisProcess<ChainRunner> runner;
};

struct UMatScopeResult {
    OfThisProcess<ChainResult> held;
};

namespace {

template <class Run>
int runChain(UMatScopeChain* chain, UMatScopeResult** result, const Run& run) {
    return statusOf([&] {
        given(result) = nullptr;
        Turn turn;
        if (given(chain).runner.get() == nullptr)
            chain->runner.reset(std::make_unique<ChainRunner>(turn.engine(chain->order.cacheFolder), chain->order));
        auto made = std::make_unique<UMatScopeResult>();
        made->held.reset(std::make_unique<ChainResult>(run(*chain->runner.get())));
        *result = made.release();
        return true;
    });
}

template <class Use>
int useResult(UMatScopeResult* result, const Use& use) {
    return statusOf([&] {
        const Turn turn;
        if (given(result).held.get() == nullptr)
            throw Error("this result was made before the process was forked. Run the chain again");
        use(*result->held.get());
        return true;
    });
}

} // namespace

const char* umatscopeVersion() {
    return UMATSCOPE_VERSION;
}

const char* umatscopeError() {
    return latestError().c_str();
}

int umatscopeOpenChain(const UMatScopeChainOrder* order, UMatScopeChain** chain) {
    return statusOf([&] {
        given(chain) = nullptr;
        *chain = new UMatScopeChain{ChainOrder(given(order))};
        return true;
    });
}

int umatscopeOrderOf(UMatScopeChain* chain, UMatScopeChainOrder* order) {
    return statusOf([&] {
        given(order) = given(chain).order.selfContained();
        return true;
    });
}

void umatscopeCloseChain(UMatScopeChain* chain) {
    const Turn turn;
    delete chain;
}

int umatscopeRun(UMatScopeChain* chain, const UMatScopeImage* image, UMatScopeResult** result) {
    return runChain(chain, result, [&](ChainRunner& runner) { return runner.run(CallerImage(image)); });
}

int umatscopeRunFile(UMatScopeChain* chain, const char* file, int page, UMatScopeResult** result) {
    return runChain(chain, result, [&](ChainRunner& runner) { return runner.runFile(&given(file), page); });
}

void umatscopeFreeResult(UMatScopeResult* result) {
    const Turn turn;
    delete result;
}

int umatscopeNumber(UMatScopeResult* result, int which, double* value) {
    return useResult(result, [&](ChainResult& held) { given(value) = held.number(oneOf(which, UMatScopePages)); });
}

int umatscopeShape(UMatScopeResult* result, int which, UMatScopeImage* shape) {
    return useResult(result, [&](ChainResult& held) {
        const auto [width, height, channels, depth] = held.shapeOf(oneOf(which, UMatScopeLabels));
        given(shape) = {width, height, channels, static_cast<std::int32_t>(depth)};
    });
}

int umatscopeFetch(UMatScopeResult* result, int which, const UMatScopeImage* into) {
    return useResult(result, [&](ChainResult& held) { held.fetch(oneOf(which, UMatScopeLabels), CallerImage(into)); });
}

int umatscopeObjects(UMatScopeResult* result, const UMatScopeColumn** columns, size_t* rows) {
    return useResult(result, [&](ChainResult& held) {
        given(columns) = held.columns().data();
        given(rows) = held.objectCount();
    });
}

int umatscopeNotices(UMatScopeResult* result, const char* const** notices) {
    return useResult(result, [&](ChainResult& held) { given(notices) = held.notices().data(); });
}

size_t umatscopeLeastSamples() {
    return leastSamples();
}

int umatscopeThreshold(const UMatScopeImage* src, const UMatScopeImage* dst, double maxval, int type, double* thresh) {
    return statusOf([&] { return likecv::threshold(CallerImage(src), dst, maxval, type, given(thresh)); });
}

int umatscopeAdaptiveThreshold(const UMatScopeImage* src, const UMatScopeImage* dst, double maxval, int method,
                               int type, int blockSize, double offset) {
    return statusOf(
        [&] { return likecv::adaptiveThreshold(CallerImage(src), dst, maxval, method, type, blockSize, offset); });
}

int umatscopeGaussianBlur(const UMatScopeImage* src, const UMatScopeImage* dst, int width, int height, double sigmaX,
                          double sigmaY, int border) {
    return statusOf([&] { return likecv::gaussianBlur(CallerImage(src), dst, width, height, sigmaX, sigmaY, border); });
}

int umatscopeMedianBlur(const UMatScopeImage* src, const UMatScopeImage* dst, int size) {
    return statusOf([&] { return likecv::medianBlur(CallerImage(src), dst, size); });
}

int umatscopeMorphology(const UMatScopeImage* src, const UMatScopeImage* dst, int operation,
                        const UMatScopeImage* element, int anchorX, int anchorY, int iterations, int border) {
    return statusOf([&] {
        return likecv::morphology(CallerImage(src), dst, operation, element, anchorX, anchorY, iterations, border);
    });
}

int umatscopeConnectedComponents(const UMatScopeImage* src, const UMatScopeImage* dst, int connectivity, int* count,
                                 const int32_t** stats, const double** centroids) {
    return statusOf([&] {
        thread_local likecv::Components found;
        found.wantsStats = stats != nullptr;
        if (!likecv::connectedComponents(CallerImage(src), dst, connectivity, found))
            return false;
        given(count) = found.count;
        if (found.wantsStats)
            std::tie(*stats, given(centroids)) = std::pair(found.stats.data(), found.centroids.data());
        return true;
    });
}

int umatscopeDistanceTransform(const UMatScopeImage* src, const UMatScopeImage* dst, int distanceType, int maskSize) {
    return statusOf([&] { return likecv::distanceTransform(CallerImage(src), dst, distanceType, maskSize); });
}

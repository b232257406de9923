#include "engine/api/FunctionRun.h"

#include "engine/api/Runtime.h"
#include "engine/ops/mask/DeviceMask.h"

namespace umatscope {
namespace {

/// What a call costs whatever its size, at the least.
constexpr double leastCallNs = 60'000;

bool takesEverySize() {
    static const bool takes = [] {
        const char* value = std::getenv("UMATSCOPE_EVERY_SIZE");
        return value != nullptr && std::string_view(value) == "1";
    }();
    return takes;
}

bool isFaster(const DeviceInfo& device, const CallerImage& src, Depth resultDepth, const Gain& gain) {
    constexpr double copyNsPerByte = 0.1;
    const auto samples = static_cast<double>(src.shape().samples());
    if (device.kind == DeviceKind::Cpu)
        return gain.holdsOnCpu && gain.openCvNs * samples > 8 * leastCallNs;
    const auto movedBytes = static_cast<double>(sampleBytes(src.shape().depth) + sampleBytes(resultDepth));
    if (src.isOnDevice())
        return !gain.hasGoodKernel;
    return (gain.openCvNs - copyNsPerByte * movedBytes) * samples > 3 * leastCallNs;
}

Plane planeOf(const CallerImage& image, DeviceBackend& backend) {
    if (!image.isOnDevice())
        return Plane(image.pixels());
    std::shared_ptr<UMat> mat = image.inPlaceOn(backend);
    if (!mat) {
        mat = backend.resources().lease(image.shape());
        image.matOn(backend).copyTo(*mat);
    }
    return {std::move(mat), backend.resources().poolFor(image.shape())};
}

} // namespace

FunctionRun::FunctionRun(Engine& engine, DeviceBackend& backend, const CallerImage& src, const CallerImage& dst)
    : m_engine(engine), m_backend(backend), m_dst(dst), m_source(planeOf(src, backend)),
      m_into(src.isOnDevice() && !dst.sharesBufferWith(src) ? dst.inPlaceOn(backend) : nullptr) {}

bool FunctionRun::withCall(const Step& step, const std::function<bool(const DeviceCall&)>& use) {
    constexpr std::size_t slotOfNoChain = SIZE_MAX;
    StepResult result;
    if (!use({{.step = step, .input = m_source, .slot = slotOfNoChain, .mayQueue = true, .into = m_into},
              m_backend.resources(),
              result}))
        return false;
    if (!m_into)
        m_dst.fill(m_engine, *result.plane, &m_backend);
    return true;
}

double FunctionRun::selectedShare() {
    StepResult unused;
    const PackedMask bits = DeviceCall({{}, m_source}, m_backend.resources(), unused).bitsOf(m_source, {});
    return static_cast<double>(countBits(m_backend.resources(), bits)) / static_cast<double>(m_source.shape().pixels());
}

bool FunctionRun::isCloseRace() const {
    return m_backend.info().kind == DeviceKind::Cpu && !takesEverySize();
}

bool FunctionRun::run(const Step& step) {
    return withCall(step, [&](const DeviceCall& call) {
        step.operation->onDevice(call);
        return true;
    });
}

Step FunctionRun::tuned(const Step& selection) const {
    const Shape& shape = m_source.shape();
    return {selection.operation,
            m_engine.evaluator.selectorValues({{selection}}, {{shape, limits(shape.depth)}, m_backend.info()}).first};
}

std::size_t leastSamples() {
    return takesEverySize() ? 1 : 64 * 64;
}

bool runFunction(const CallerImage& src, const UMatScopeImage* dst, const Gain& gain, std::optional<Depth> resultDepth,
                 const std::function<bool(FunctionRun&)>& work) {
    Shape result = src.shape();
    result.depth = resultDepth.value_or(result.depth);
    // OpenCV treats a single row or column in ways of its own. Small work must not start a driver.
    if (std::min(result.width, result.height) < 2 || result.samples() < leastSamples() ||
        (!takesEverySize() && gain.openCvNs * static_cast<double>(result.samples()) < leastCallNs))
        return false;
    Turn turn;
    Engine& engine = turn.engine();
    std::vector<std::string> notices;
    auto* backend = src.isOnDevice() ? &src.backendIn(engine)
                                     : dynamic_cast<DeviceBackend*>(&engine.devices.choose({}, {result, 4}, notices));
    if (backend == nullptr || !(takesEverySize() || isFaster(backend->info(), src, result.depth, gain)))
        return false;
    if (dst == nullptr)
        return true;

    const CallerImage into(dst);
    if (into.shape() != result)
        throw Error("the image for the result has another size, depth or number of channels than the result");
    bool isDone = false;
    runAndStore(engine, [&] {
        FunctionRun run(engine, *backend, src, into);
        isDone = work(run);
    });
    return isDone;
}

} // namespace umatscope

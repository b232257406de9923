#include "engine/Pipeline.h"

#include "engine/DevicePool.h"
#include "engine/base/Error.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ops/HostThreshold.h"
#include "engine/ops/Threshold.h"
#include "engine/tuning/WinnerStore.h"

#include <fmt/core.h>

namespace umatscope {

Pipeline::Pipeline(const Storage& storage, std::function<void(const Lookup&)> onCompile)
    : m_devices(std::make_unique<DevicePool>()),
      m_cache(std::make_unique<ProgramCache>(BinaryStore(storage.programFolder), std::move(onCompile))),
      m_winners(std::make_unique<WinnerStore>(storage.tuningFile)) {}

Pipeline::~Pipeline() = default;

const DeviceList& Pipeline::devices() {
    return m_devices->list();
}

std::pair<LaunchConfig, LaunchSource> Pipeline::launchFor(const DeviceInfo& device, const Request& request) const {
    const std::optional<LaunchConfig> tuned = m_winners->find(WinnerKey::of(device, request.image.shape()));
    const LaunchSource base = tuned ? LaunchSource::Tuned : LaunchSource::Default;
    return {request.launch.over(tuned.value_or(defaultLaunch(device, request.image.depth()))),
            request.launch == LaunchChoice{} ? base : LaunchSource::User};
}

Outcome Pipeline::run(const Request& request) {
    if (request.image.empty())
        throw Error("there is no image to threshold");
    request.params.validate();
    Outcome outcome;
    Report& report = outcome.report;
    report.shape = request.image.shape();
    report.params = request.params;
    report.params.thresh = effectiveThresh(report.shape.depth, request.params.thresh);
    Workspace* workspace = m_devices->select(request.device, report.shape.depth, report.notices);

    const Stopwatch total;
    if (workspace != nullptr) {
        report.device = workspace->device().info();
        report.uploaded = workspace->hold(request.image);
        report.ms.upload = report.uploaded ? total.ms() : 0;
    }
    if (request.wantsHistogram)
        provideHistogram(workspace, request, report);
    if (workspace != nullptr) {
        outcome.picture = runOnDevice(*workspace, request, report);
    } else {
        const Stopwatch host;
        report.config = request.launch.over({});
        outcome.picture = hostThreshold(request.image, report.params);
        report.ms.launch = host.ms();
    }
    report.ms.total = total.ms();

    if (request.verify)
        report.differingPixels = countDifferences(outcome.picture, hostThreshold(request.image, report.params));
    report.counts = m_cache->counts(Purpose::Threshold);
    report.helperCounts = m_cache->counts(Purpose::Helper);
    std::ranges::move(m_cache->takeNotices(), std::back_inserter(report.notices));
    if (std::string notice = m_winners->takeNotice(); !notice.empty())
        report.notices.push_back(std::move(notice));
    explainReuse(report);
    return outcome;
}

void Pipeline::provideHistogram(Workspace* workspace, const Request& request, Report& report) {
    if (!request.image.isSame(m_counted)) {
        const Stopwatch stopwatch;
        CountedHistogram counted;
        if (workspace != nullptr) {
            auto [histogram, lookup] = workspace->histogram().count(*m_cache, workspace->source());
            counted = {std::move(histogram), std::move(lookup)};
        } else {
            counted.histogram = hostHistogram(request.image);
        }
        report.ms.histogram = stopwatch.ms();
        counted.ms = report.ms.histogram - (counted.lookup ? counted.lookup->ms : 0);
        m_histogram = std::make_shared<const CountedHistogram>(std::move(counted));
        m_counted = request.image;
    }
    report.histogram = m_histogram;
}

Image Pipeline::runOnDevice(Workspace& workspace, const Request& request, Report& report) {
    std::tie(report.config, report.configSource) = launchFor(report.device, request);

    UMat& dst = workspace.results().target(report.shape);
    const KernelRun& run =
        report.kernel.emplace(threshold(*m_cache, workspace.source(), dst, report.params, report.config));
    report.ms.build = run.lookup.ms;
    report.ms.launch = run.launch.hostMs;
    report.ms.kernel = run.launch.kernelMs;

    const Stopwatch download;
    Image picture = workspace.results().download();
    report.ms.download = download.ms();

    const Stopwatch store;
    report.ms.store = m_cache->storeCompiled() ? store.ms() : 0;
    return picture;
}

/// The cache knows only that the program is the same. This says what changed instead.
void Pipeline::explainReuse(Report& report) {
    if (m_previous && report.kernel && report.kernel->lookup.sameProgram) {
        std::vector<std::string> changed;
        const auto note = [&](bool differs, const char* what) {
            if (differs)
                changed.emplace_back(what);
        };
        note(report.uploaded, "the image");
        note(report.params.thresh != m_previous->params.thresh, "thresh");
        note(report.params.maxval != m_previous->params.maxval, "maxval");
        note(report.config.local != m_previous->config.local, "the local size");
        report.kernel->lookup.reason =
            changed.empty() ? "nothing changed" : fmt::format("only {} changed", join(changed, " and "));
    }
    m_previous = report;
}

} // namespace umatscope

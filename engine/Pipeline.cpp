#include "engine/Pipeline.h"

#include "engine/DevicePool.h"
#include "engine/ReuseReason.h"
#include "engine/Verification.h"
#include "engine/base/Error.h"
#include "engine/base/Stopwatch.h"
#include "engine/edited/EditedRunner.h"
#include "engine/ops/HostLocal.h"
#include "engine/ops/HostThreshold.h"
#include "engine/ops/Threshold.h"
#include "engine/tuning/WinnerStore.h"

namespace umatscope {
namespace {

/// The parts of a report that the request alone decides. Throws if the request is wrong in itself.
Report startReport(const Request& request) {
    if (request.image.empty())
        throw Error("there is no image to threshold");
    request.params.validate();
    Report report{.shape = request.image.shape(),
                  .params = request.params,
                  .local = request.local,
                  .config = request.launch.over({})};
    report.params.thresh = effectiveThresh(report.shape.depth, request.params.thresh);
    if (request.local) {
        request.local->validate(report.shape.depth, request.params);
    } else {
        report.method = request.method;
        report.region = request.region;
    }
    return report;
}

Image runOnHost(const Image& image, Report& report) {
    const Stopwatch stopwatch;
    Image picture =
        report.local ? hostLocalThreshold(image, report.params, *report.local) : hostThreshold(image, report.params);
    report.ms.launch = stopwatch.ms();
    return picture;
}

bool isEdited(const Request& request) {
    return request.kernel && !request.local;
}

void noteKernel(Report& report, KernelRun run) {
    report.ms.build = run.lookup.ms;
    report.ms.launch = run.launch.hostMs;
    report.ms.kernel = run.launch.kernelMs;
    report.kernel = std::move(run);
}

} // namespace

Pipeline::Pipeline(const Storage& storage, const std::function<void(const Lookup&)>& onCompile)
    : m_devices(std::make_unique<DevicePool>()),
      m_cache(std::make_unique<ProgramCache>(BinaryStore(storage.programFolder), onCompile)),
      m_winners(std::make_unique<WinnerStore>(storage.tuningFile)),
      m_edited(std::make_unique<EditedRunner>(*m_cache, onCompile)) {}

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
    Outcome outcome{.report = startReport(request)};
    Report& report = outcome.report;
    Workspace* workspace = isEdited(request)
                               ? &m_devices->require(request.device, report.shape.depth)
                               : m_devices->select(request.device, request.workingDepth(), report.notices);
    if (!isEdited(request))
        m_edited->releaseUnless(request.image);

    const Stopwatch total;
    if (workspace != nullptr) {
        report.device = workspace->device().info();
        report.uploaded = workspace->hold(request.image);
        report.ms.upload = report.uploaded ? total.ms() : 0;
    }
    analyse(workspace, request, report);
    if (workspace == nullptr)
        outcome.picture = runOnHost(request.image, report);
    else
        outcome.picture =
            isEdited(request) ? runEdited(*workspace, request, report) : runOnDevice(*workspace, request, report);
    const Stopwatch store;
    report.ms.store += m_cache->storeCompiled() ? store.ms() : 0;
    report.ms.total = total.ms();

    if (request.verify)
        report.differingPixels = countHostDifferences(request.image, outcome);
    if (workspace != nullptr && isEdited(request)) {
        report.builtInMs = timeBuiltIn(*workspace, report);
        if (request.wantsReference)
            outcome.reference = hostThreshold(request.image, report.params);
    }
    report.counts = m_cache->counts(Purpose::Threshold);
    report.helperCounts = m_cache->counts(Purpose::Helper);
    std::ranges::move(m_cache->takeNotices(), std::back_inserter(report.notices));
    if (std::string notice = m_winners->takeNotice(); !notice.empty())
        report.notices.push_back(std::move(notice));
    if (m_previous && report.kernel && report.kernel->lookup.sameProgram)
        report.kernel->lookup.reason = reuseReason(*m_previous, report);
    m_previous = report;
    return outcome;
}

void Pipeline::analyse(Workspace* workspace, const Request& request, Report& report) {
    if (request.local || (!request.wantsHistogram && request.method == nullptr)) {
        m_analysis = {};
        if (report.region) {
            report.shape.cropped(*report.region);
            report.notices.emplace_back("The region has no effect, since no method chooses thresh.");
        }
        return;
    }
    const Stopwatch stopwatch;
    const bool counted = m_analysis.update(request, workspace, *m_cache);
    report.histogram = m_analysis.histogram();
    if (request.method != nullptr) {
        const AutoThresh& chosen = m_analysis.choose(*request.method);
        report.params.thresh = chosen.value;
        report.notices.insert(report.notices.end(), chosen.notices.begin(), chosen.notices.end());
    }
    report.ms.histogram = counted ? stopwatch.ms() : 0;
}

std::vector<std::optional<double>> Pipeline::tryAllMethods(const Request& request) {
    std::vector<std::string> notices;
    Workspace* workspace = m_devices->select(request.device, request.image.depth(), notices);
    if (workspace != nullptr)
        workspace->hold(request.image);
    m_analysis.update(request, workspace, *m_cache);
    std::vector<std::optional<double>> values;
    for (const AutoMethod& method : autoMethods()) {
        try {
            values.emplace_back(m_analysis.choose(method).value);
        } catch (const Error&) {
            values.emplace_back();
        }
    }
    return values;
}

Image Pipeline::runOnDevice(Workspace& workspace, const Request& request, Report& report) {
    UMat& dst = workspace.results().target(report.shape);
    if (request.local) {
        noteKernel(report,
                   workspace.local().threshold(*m_cache, workspace.source(), dst, report.params, *request.local));
    } else {
        std::tie(report.config, report.configSource) = launchFor(report.device, request);
        noteKernel(report, threshold(*m_cache, workspace.source(), dst, report.params, report.config));
    }

    const Stopwatch download;
    Image picture = workspace.results().download();
    report.ms.download = download.ms();
    return picture;
}

Image Pipeline::runEdited(Workspace& workspace, const Request& request, Report& report) {
    std::tie(report.config, report.configSource) = launchFor(report.device, request);
    auto [picture, reply] =
        m_edited->run(report.device, {*request.kernel, request.image, report.params, report.config, request.stop});
    m_cache->adopt(reply.run.lookup, workspace.device(), {"threshold", request.kernel->source});
    noteKernel(report, std::move(reply.run));
    report.ms.upload += reply.uploadMs;
    report.ms.download = reply.downloadMs;
    report.ms.store = reply.storeMs;
    std::ranges::move(reply.notices, std::back_inserter(report.notices));
    return picture;
}

/// The built-in kernel's time on the job of an edited run.
double Pipeline::timeBuiltIn(Workspace& workspace, const Report& report) {
    // It does not depend on thresh or maxval, so a drag need not measure it again.
    const bool sameJob = m_previous && !report.uploaded && report.kernel && report.kernel->lookup.sameProgram &&
                         m_previous->config == report.config;
    if (sameJob && m_previous->builtInMs)
        return *m_previous->builtInMs;
    UMat& dst = workspace.results().target(report.shape);
    std::vector<double> times(3);
    for (double& time : times)
        time = threshold(*m_cache, workspace.source(), dst, report.params, report.config, Purpose::Background)
                   .launch.kernelMs;
    m_cache->storeCompiled();
    return median(times);
}

} // namespace umatscope

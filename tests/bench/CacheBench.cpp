#include "engine/base/Stopwatch.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/tuning/CacheComparison.h"
#include "engine/tuning/Tuner.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "tests/bench/Sections.h"

namespace umatscope::test {
namespace {

QString configText(const LaunchConfig& config) {
    return QString("stride %1, width %2, local %3")
        .arg(config.stride)
        .arg(config.vectorWidth)
        .arg(sizeText(config.local));
}

} // namespace

void benchCache(Rig& /*rig*/) {
    std::vector<CacheComparison> runs(3);
    std::ranges::generate(runs, [] { return compareCacheLevels({}); });
    const auto medianOf = [&](int level, double CacheLevel::*figure) {
        std::vector<double> values;
        std::ranges::transform(runs, std::back_inserter(values),
                               [&](const auto& run) { return run.levels[level].*figure; });
        return median(values);
    };
    const Figures table("Time to a first result in a new process, median of 3",
                        {"Level", "First result", "Cold / this", "Look-up or compile alone", "Cold / this"});
    for (int level = 0; level < 4; ++level) {
        const double ms = medianOf(level, &CacheLevel::ms);
        const double buildMs = medianOf(level, &CacheLevel::buildMs);
        Figures::row({sentence(qs(runs.front().levels[level].meaning)).chopped(1), timeText(ms),
                      ratioText(medianOf(0, &CacheLevel::ms) / ms), timeText(buildMs),
                      ratioText(medianOf(0, &CacheLevel::buildMs) / buildMs)});
    }
}

void benchTuning(Rig& rig) {
    const Request request{randomImage({8192, 8192})};
    const Scratch scratch;
    Engine engine(scratch.storage());
    engine.cache.setPolicy({.driver = false});
    QList<QStringList> rows{{"Default", "", ""}};
    std::vector<LaunchConfig> configs{defaultLaunch(rig.device.info(), Depth::U8)};
    for (const Search search : {Search::Quick, Search::FullGrid}) {
        const Stopwatch stopwatch;
        Tuner tuner(request, search);
        const TuningReport& report = tuner.step(engine);
        while (!report.sweep.isDone())
            tuner.step(engine);
        rows.append({search == Search::Quick ? "Quick search, from cold" : "Full grid, after it",
                     QString::number(report.sweep.candidates().size()), timeText(stopwatch.ms())});
        // The grid's best is its fastest candidate, even where that was too close to replace the default.
        const auto fastest = std::ranges::min(report.sweep.candidates(), {},
                                              [](const Candidate& c) { return std::pair(!c.ok(), c.ms); });
        configs.push_back(
            launchChoiceOf(search == Search::Quick ? report.sweep.winner().value().config : fastest.config).over({}));
    }

    const UMat src = rig.upload(request.source.image);
    UMat dst(rig.device);
    std::vector<std::function<void()>> contenders;
    contenders.reserve(configs.size());
    for (const LaunchConfig& config : configs)
        contenders.emplace_back([&, config] { threshold(rig.cache, src, dst, {}, config); });
    const std::vector<double> ms = race(contenders);
    const Figures table("Tuning 8192² u8, with the results measured again in turn",
                        {"Search", "Candidates", "Took", "Result", "Time", "Time / full grid's"});
    for (std::size_t i = 0; i < configs.size(); ++i)
        Figures::row(rows[static_cast<qsizetype>(i)] << configText(configs[i]) << timeText(ms[i])
                                                     << ratioText(ms[i] / ms.back()));
}

} // namespace umatscope::test

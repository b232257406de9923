#pragma once

#include "engine/api/ChainOrder.h"
#include "engine/api/ChainResult.h"

namespace umatscope {

/// Runs one chain of the library on one engine, and keeps what helps its next run. Its functions need a Turn.
class ChainRunner {
public:
    /// The order must outlive it.
    ChainRunner(Engine& engine, const ChainOrder& order);

    ChainResult run(const CallerImage& image);
    ChainResult runFile(const Path& path, int page);

private:
    /// The area as it covers images of one size on one device.
    struct Outside {
        const Backend* backend = nullptr;
        NoData noData;
        std::shared_ptr<Plane> plane;
    };

    Backend& backendFor(const Shape& shape, bool hasNoData, const CallerImage* image,
                        std::vector<std::string>& notices);
    Source sourceOf(const CallerImage& image, Backend& backend, std::vector<std::string>& notices);
    Source residentSource(const CallerImage& image, DeviceBackend& backend);
    ChainResult runOn(Backend& backend, const std::function<Source(Backend&)>& sourceFor,
                      std::vector<std::string>& notices);
    Evaluation evaluate(Source source, Backend& backend, std::vector<std::string>& notices);

    Engine& m_engine;
    const ChainOrder& m_order;
    Reading m_reading;
    Chain m_unmeasured;
    std::vector<std::string> m_idleNotices;
    std::shared_ptr<ChainResult::Link> m_link;
    Evaluator m_evaluator;
    Outside m_outside;
    /// The latest stack or video, with the time at which its file was written. Finding its pages anew for each would
    /// take ever longer.
    std::pair<Document, std::filesystem::file_time_type> m_openFile;
    /// For a chain that looks back, with the back end that it was made for.
    std::pair<std::shared_ptr<const Source>, const Backend*> m_previous;
};

} // namespace umatscope

#pragma once

#include "engine/userkernel/helper/HelpedStep.h"

#include <list>

namespace umatscope {

/// The device with that identity, or the first one for an empty text. Throws Error.
cl::Device findDevice(const std::string& identity);

/// Runs jobs in a context of its own, on the device and the cache folder that the first one names. It is the same in
/// the helper process and in this one.
class KernelServer {
public:
    struct Listener {
        /// Hears what the server starts on.
        std::function<void(HelperReply::Kind)> announce;
        /// Turns the kernels' printing on and off.
        std::function<void(bool)> setPrinting;
    };

    explicit KernelServer(const HelperJob& first, Listener listener = {[](HelperReply::Kind) {}, [](bool) {}});

    /// See HelperJob::Kind for the files. Throws Error.
    HelperReply run(const HelperJob& job, std::span<const Handle* const> files);
    HelperReply finishStoring();
    /// Stores new programs and does the next run's wipe now, while the caller paints.
    void prepareNext();

private:
    struct Slot {
        bool isReplay = false;
        std::unique_ptr<HelpedStep> step;
        /// The caller's files for results, all of one shape.
        std::map<std::uint64_t, Image> results;
    };
    /// A program by its source and its options.
    using Aside = std::pair<std::pair<std::string, std::string>, std::shared_ptr<Program>>;

    HelperReply withStoring(HelperReply reply);
    double announced(const std::function<double()>& launch) const;
    std::shared_ptr<Program> buildAside(const std::string& source, const BuildOptions& options);
    Slot& slotFor(const HelperJob& job);
    static Image& resultIn(Slot& slot, const Handle& file, const Shape& shape);

    Listener m_listener;
    Recorder m_recorder;
    Device m_device;
    ProgramCache m_cache;
    /// The latest comes first.
    std::list<Aside> m_aside;
    int m_generation = 0;
    /// The last job was an inspection, which another follows at once.
    bool m_awaitsRun = false;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace umatscope

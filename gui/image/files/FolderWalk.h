#pragma once

#include "gui/core/Workbench.h"

namespace umatscope {

/// Steps through the images beside the open one. The folder is read in the background, and again only once it has
/// changed.
class FolderWalk : public QObject {
public:
    explicit FolderWalk(Workbench& workbench) : m_workbench(workbench) {}

    /// It wraps around at both ends.
    void step(int distance);

    /// Whether a step still waits for the folder to be read.
    bool isBusy() const { return m_busy; }

private:
    struct Listing {
        Path folder;
        std::filesystem::file_time_type changed;
        std::vector<std::string> names;
    };

    static std::shared_ptr<const Listing> list(const Path& folder, std::shared_ptr<const Listing> known);
    void arrive(const Path& from);

    Workbench& m_workbench;
    std::shared_ptr<const Listing> m_listing;
    int m_distance = 0;
    bool m_busy = false;
    TaskThread m_thread;
};

} // namespace umatscope

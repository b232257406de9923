#include "gui/image/files/FolderWalk.h"

#include "gui/core/files/Files.h"

namespace umatscope {

std::shared_ptr<const FolderWalk::Listing> FolderWalk::list(const Path& folder, std::shared_ptr<const Listing> known) {
    std::error_code status;
    Listing listing{folder, last_write_time(folder, status)};
    if (known && !status && known->folder == folder && known->changed == listing.changed)
        return known;
    // A change within the same tick of the file system's clock, which can be as long as that, would go unnoticed, so a
    // fresh time is not trusted.
    if (std::chrono::file_clock::now() - listing.changed < std::chrono::seconds(2))
        listing.changed = {};
    listing.names = imagesOrSamplesIn(folder);
    return std::make_shared<const Listing>(std::move(listing));
}

void FolderWalk::step(int distance) {
    const Path from = m_workbench.askedPath();
    if (from.empty()) {
        m_workbench.messages().refuse("This image is in no folder.");
        return;
    }
    m_distance += distance;
    if (std::exchange(m_busy, true))
        return;
    m_thread.start([this, from, known = m_listing](const std::stop_token&) {
        return [this, from, listing = list(from.parent_path(), known)] {
            m_listing = listing;
            arrive(from);
        };
    });
}

void FolderWalk::arrive(const Path& from) {
    m_busy = false;
    const int distance = std::exchange(m_distance, 0);
    const std::vector<std::string>& names = m_listing->names;
    if (names.empty() || distance == 0 || m_workbench.askedPath() != from)
        return;
    // A file that is not listed, having no usual extension, stands between two that are.
    const auto place = std::ranges::lower_bound(names, from.filename().string(), comesBefore);
    const bool isListed = place != names.end() && *place == from.filename();
    const std::ptrdiff_t index = place - names.begin() + distance - (!isListed && distance > 0 ? 1 : 0);
    const std::ptrdiff_t wrapped = (index % std::ssize(names) + std::ssize(names)) % std::ssize(names);
    m_workbench.open(m_listing->folder / names[wrapped], QString("%1 of %2").arg(wrapped + 1).arg(names.size()));
}

} // namespace umatscope

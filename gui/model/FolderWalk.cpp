#include "gui/model/FolderWalk.h"

#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "gui/model/Files.h"

#include <cstring>

#include <QDir>

namespace umatscope {
namespace {

/// "scan2" comes before "scan10", as in a file manager, whatever the case and the locale.
bool comesBefore(const std::string& first, const std::string& second) {
    const int order = strverscmp(lowered(first).c_str(), lowered(second).c_str());
    return order != 0 ? order < 0 : first < second;
}

} // namespace

std::shared_ptr<const FolderWalk::Listing> FolderWalk::list(const Path& folder, std::shared_ptr<const Listing> known) {
    std::error_code status;
    Listing listing{folder, last_write_time(folder, status)};
    if (known && !status && known->folder == folder && known->changed == listing.changed)
        return known;
    // A change within the same tick of the file system's clock would go unnoticed, so a fresh time is not trusted.
    if (std::chrono::file_clock::now() - listing.changed < std::chrono::milliseconds(50))
        listing.changed = {};
    if (folder == ":/samples") {
        for (const QString& name : QDir(":/samples").entryList(imageNamePatterns()))
            listing.names.push_back(name.toStdString());
    }
    for (std::filesystem::directory_iterator entry(folder, status), end; !status && entry != end;
         entry.increment(status)) {
        const std::string name = entry->path().filename();
        if (std::error_code ignored; !name.starts_with('.') &&
                                     std::ranges::count(imageExtensions, '.' + extensionOf(name)) > 0 &&
                                     entry->is_regular_file(ignored))
            listing.names.push_back(name);
    }
    std::ranges::sort(listing.names, comesBefore);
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
    m_workbench.open(m_listing->folder / names[(index % std::ssize(names) + std::ssize(names)) % std::ssize(names)]);
}

} // namespace umatscope

#include "engine/files/Folders.h"

#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/Signatures.h"

#include <algorithm>

namespace umatscope {
namespace {

bool isVideoName(const std::string& name) {
    return std::ranges::count(videoExtensions, '.' + extensionOf(name)) > 0;
}

/// Those that are not hidden, with an image's extension or else without one.
std::vector<std::string> filesIn(const Path& folder, bool wantsImages, bool takesVideos) {
    std::vector<std::string> names;
    std::error_code status;
    for (std::filesystem::directory_iterator entry(folder, status), end; !status && entry != end;
         entry.increment(status)) {
        const std::string name = entry->path().filename().string();
        const bool isImage =
            std::ranges::count(imageExtensions, '.' + extensionOf(name)) > 0 || (takesVideos && isVideoName(name));
        if (std::error_code ignored;
            !name.starts_with('.') && isImage == wantsImages && entry->is_regular_file(ignored))
            names.push_back(name);
    }
    std::ranges::sort(names, comesBefore);
    return names;
}

} // namespace

bool comesBefore(const std::string& first, const std::string& second) {
    const int order = compareNaturally(lowered(first), lowered(second));
    return order != 0 ? order < 0 : first < second;
}

std::vector<std::string> imagesIn(const Path& folder, bool takesVideos) {
    return filesIn(folder, true, takesVideos);
}

std::string skippedText(const Path& folder, bool takesVideos, bool namesOptions) {
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> names = filesIn(folder, false, takesVideos);
    const bool hasVideos = std::ranges::any_of(names, isVideoName);
    const std::size_t count = names.size();
    if (count > mostNamed) {
        names.resize(mostNamed);
        names.push_back(std::to_string(count - mostNamed) + " more");
    }
    return count == 0 ? ""
                      : "Skipped " + listText(names, "and") +
                            (count == 1 ? ", which is not an image." : ", which are not images.") +
                            (hasVideos && namesOptions ? " --videos takes the videos too." : "");
}

} // namespace umatscope

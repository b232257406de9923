#pragma once

#include "engine/image/Shape.h"
#include "engine/ops/threshold/LaunchConfig.h"

#include <filesystem>
#include <functional>
#include <map>

namespace umatscope {

/// What a tuning result holds for.
struct WinnerKey {
    /// DeviceInfo::identity(), so platform, device and driver.
    std::string device;
    std::string depth;
    /// "small", "medium", "large" or "huge".
    std::string sizeClass;

    static WinnerKey of(const DeviceInfo& device, const Shape& shape);

    auto operator<=>(const WinnerKey&) const = default;
};

/// The tuner's winners, in one file that tests/data/stored/README.md describes.
/// A change rereads the file under a lock, so that processes never lose each other's results.
class WinnerStore {
public:
    /// A file that is damaged or from a newer version gives no winners, and a notice.
    explicit WinnerStore(std::filesystem::path file);

    std::optional<LaunchConfig> find(const WinnerKey& key) const;

    /// Both throw if the file cannot be written or is from a newer version. A damaged file is first moved aside.
    void remember(const WinnerKey& key, const LaunchConfig& winner);
    bool forget(const WinnerKey& key);

    /// What is wrong with the file. It is given once.
    std::string takeNotice();

private:
    enum class FileState : std::uint8_t { Usable, Damaged, Newer };

    FileState load();
    void change(const std::function<void()>& edit);

    std::filesystem::path m_file;
    std::map<WinnerKey, LaunchConfig> m_winners;
    std::string m_notice;
};

} // namespace umatscope

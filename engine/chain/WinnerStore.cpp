#include "engine/chain/WinnerStore.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

namespace umatscope {
namespace {

constexpr std::string_view magic = "umatscope-tuning\t";
constexpr int formatVersion = 1;

int positiveNumber(std::string_view text) {
    int value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc() || end != text.end() || value < 1)
        throw Error("a number is wrong");
    return value;
}

std::pair<WinnerKey, LaunchConfig> parseLine(const std::string& line) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 7)
        throw Error("a line has the wrong number of fields");
    const auto size = [&](std::size_t field) { return static_cast<std::size_t>(positiveNumber(fields[field])); };
    const LaunchConfig config{positiveNumber(fields[3]), positiveNumber(fields[4]), {size(5), size(6)}};
    if (!isValid(config))
        throw Error("a launch setting is out of range");
    return {{fields[0], fields[1], fields[2]}, config};
}

} // namespace

WinnerKey WinnerKey::of(const DeviceInfo& device, const Shape& shape) {
    std::string identity = device.identity();
    std::ranges::replace_if(
        identity, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    const std::size_t mebisamples = shape.samples() >> 20U;
    return {identity, std::string(name(shape.depth)),
            mebisamples < 1     ? "small"
            : mebisamples < 16  ? "medium"
            : mebisamples < 128 ? "large"
                                : "huge"};
}

WinnerStore::WinnerStore(std::filesystem::path file) : m_file(std::move(file)) {
    load();
}

WinnerStore::FileState WinnerStore::load() {
    m_winners.clear();
    std::error_code ignored;
    if (!exists(m_file, ignored))
        return FileState::Usable;
    try {
        const std::string text = readFile(m_file).value_or("");
        if (!text.starts_with(magic))
            throw Error("it has no heading");
        const std::vector<std::string> lines = split(text, '\n');
        if (positiveNumber(split(lines.front() + "\t0", '\t').at(1)) > formatVersion) {
            m_notice = fmt::format("{} is from a newer UMatScope. It is left intact and is not used.", m_file.string());
            return FileState::Newer;
        }
        if (!text.ends_with('\n'))
            throw Error("it is cut short");
        std::transform(lines.begin() + 1, lines.end(), std::inserter(m_winners, m_winners.end()), parseLine);
        return FileState::Usable;
    } catch (const Error& error) {
        m_winners.clear();
        m_notice =
            fmt::format("{} is damaged ({}), so its tuning results are not used.", m_file.string(), error.what());
        return FileState::Damaged;
    }
}

std::optional<LaunchConfig> WinnerStore::find(const WinnerKey& key) const {
    const auto found = m_winners.find(key);
    return found == m_winners.end() ? std::nullopt : std::optional(found->second);
}

void WinnerStore::remember(const WinnerKey& key, const LaunchConfig& winner) {
    change([&] { m_winners[key] = winner; });
}

bool WinnerStore::forget(const WinnerKey& key) {
    load();
    if (!m_winners.contains(key))
        return false;
    change([&] { m_winners.erase(key); });
    return true;
}

void WinnerStore::change(const std::function<void()>& edit) {
    // The lock is on the folder, since the file is replaced. If it cannot be had, the write reports why.
    std::error_code ignored;
    create_directories(m_file.parent_path(), ignored);
    const Handle lock = lockFolder(m_file.parent_path());

    const FileState state = load();
    m_notice.clear();
    if (state == FileState::Newer)
        throw Error(fmt::format("{} is from a newer UMatScope and is left intact", m_file.string()));
    if (state == FileState::Damaged)
        setAside(m_file, "damaged");
    edit();
    std::string text = fmt::format("{}{}\n", magic, formatVersion);
    for (const auto& [key, config] : m_winners) {
        text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", key.device, key.depth, key.sizeClass, config.stride,
                            config.vectorWidth, config.local.x, config.local.y);
    }
    writeAtomically(m_file, text);
}

std::string WinnerStore::takeNotice() {
    return std::exchange(m_notice, {});
}

} // namespace umatscope

#include "engine/base/Files.h"

#include "engine/base/Error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

bool writeAll(const Descriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return true;
}

} // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
}

Descriptor::~Descriptor() {
    if (m_number >= 0)
        close(m_number);
}

std::string systemErrorText() {
    return std::generic_category().message(errno);
}

std::optional<std::string> readFile(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored))
        return std::nullopt;
    const std::ifstream stream(path, std::ios::binary);
    if (!stream)
        return std::nullopt;
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    return std::move(bytes).str();
}

void setAsideDamaged(const std::filesystem::path& path) {
    std::error_code status;
    std::filesystem::path aside = path.string() + ".damaged";
    for (int number = 2; exists(aside, status); ++number)
        aside = fmt::format("{}.{}.damaged", path.string(), number);
    std::filesystem::rename(path, aside, status);
    if (status && status != std::errc::no_such_file_or_directory)
        throw Error(fmt::format("cannot rename {}: {}", path.string(), status.message()));
}

void writeAtomically(const std::filesystem::path& path, std::string_view bytes) {
    const auto failure = [&](const std::string& cause) {
        return Error(fmt::format("cannot write to {}: {}", path.parent_path().string(), cause));
    };
    std::error_code status;
    create_directories(path.parent_path(), status);
    if (status)
        throw failure(status.message());

    std::string partial = fmt::format("{}{}XXXXXX", path.string(), partialSuffix);
    const Descriptor file(mkostemp(partial.data(), O_CLOEXEC));
    if (!file)
        throw failure(systemErrorText());
    if (!writeAll(file, bytes) || fsync(file.get()) != 0 || rename(partial.c_str(), path.c_str()) != 0) {
        const std::string cause = systemErrorText();
        unlink(partial.c_str());
        throw failure(cause);
    }
}

} // namespace umatscope

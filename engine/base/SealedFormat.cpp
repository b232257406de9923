#include "engine/base/SealedFormat.h"

#include "engine/base/Bytes.h"
#include "engine/base/FileReader.h"
#include "engine/base/Files.h"
#include "engine/base/Memory.h"
#include "engine/base/Text.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace umatscope {

bool SealedFormat::isMeantBy(const Path& path) const {
    std::string start(signature.size(), '\0');
    if (std::error_code ignored; is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == signature || path.extension() == extension;
}

std::string SealedFormat::headFor(std::string_view body) const {
    return std::string(signature) + ByteWriter()(version, XXH3_64bits(body.data(), body.size()), body.size()).bytes();
}

void SealedFormat::save(const Path& path, std::string_view body) const {
    saveAtomically(path, [&](std::ostream& out) { out << headFor(body) << body; });
}

std::string SealedFormat::read(const Path& path, std::uint64_t mostBytes, const std::string& whyTooLong) {
    FileReader file(path);
    const std::uintmax_t size = file_size(path);
    if (size > mostBytes)
        throw Error(fmt::format("it has {}, and {}", byteText(size), whyTooLong));
    requireMemory(2 * size);
    std::string bytes(size, '\0');
    bytes.resize(file.sgetn(bytes.data(), std::ssize(bytes)));
    return bytes;
}

std::string_view SealedFormat::bodyOf(std::string_view bytes) const {
    const std::size_t headBytes = signature.size() + 20;
    if (!bytes.starts_with(signature))
        throw Error(std::string(whyForeign));
    std::uint32_t found = version;
    std::uint64_t checksum = 0;
    std::uint64_t length = 0;
    if (bytes.size() >= headBytes)
        ByteReader(bytes.substr(signature.size()))(found, checksum, length);
    if (found == 0 || found > version)
        throw Error(fmt::format("it has version {}, and this release reads {}version {}", found,
                                version > 1 ? "up to " : "", version));
    if (bytes.size() < headBytes || bytes.size() - headBytes < length)
        throw Error("it is damaged: it is cut short");
    const std::string_view body = bytes.substr(headBytes);
    if (XXH3_64bits(body.data(), body.size()) != checksum)
        throw Error("it is damaged: its checksum is wrong");
    return body;
}

std::uint32_t SealedFormat::versionOf(std::string_view bytes) const {
    std::uint32_t found = 0;
    ByteReader(bytes.substr(signature.size()))(found);
    return found;
}

} // namespace umatscope

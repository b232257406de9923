#include "engine/cache/StoredProgram.h"

#include "engine/base/Bytes.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace umatscope {
namespace {

constexpr std::string_view magic = "UMSPROG\n";
constexpr std::uint32_t newestVersion = 2;

std::uint64_t checksumOf(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace

std::string StoredProgram::encode() const {
    ByteWriter body;
    body(key.source, key.options, key.device, kernel, buildLog, compileMs, binary);
    // An entry gets the oldest version that holds it, so that older releases share the cache where they can.
    const std::uint32_t version = descriptions.empty() ? 1 : 2;
    if (version >= 2)
        body(descriptions);
    ByteWriter file;
    file(version, checksumOf(body.bytes()), body.bytes());
    return std::string(magic) + file.bytes();
}

StoredProgram StoredProgram::decode(std::string_view bytes) {
    if (!bytes.starts_with(magic))
        throw Error(bytes.empty() ? "empty" : "not a program entry");
    ByteReader file(bytes.substr(magic.size()));
    std::uint32_t version = 0;
    file(version);
    if (version < 1 || version > newestVersion)
        throw Error(fmt::format("format version {}", version));
    std::uint64_t checksum = 0;
    std::string body;
    file(checksum, body);
    if (!file.atEnd() || checksum != checksumOf(body))
        throw Error("wrong checksum");

    StoredProgram entry;
    ByteReader fields(body);
    fields(entry.key.source, entry.key.options, entry.key.device, entry.kernel, entry.buildLog, entry.compileMs,
           entry.binary);
    if (version >= 2)
        fields(entry.descriptions);
    return entry;
}

} // namespace umatscope

#include "gui/files/TiffFile.h"

#include <array>
#include <cstdio>

namespace umatscope {
namespace {

TiffFile& self(thandle_t handle) {
    return *static_cast<TiffFile*>(handle);
}

int onError(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 300> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (auto& first = *static_cast<std::string*>(complaint); first.empty())
        first = text.data();
    return 1;
}

/// Most warnings are about tags that we do not use. These decoders, however, only warn where they invent pixels.
int onWarning(TIFF* tiff, void* complaint, const char* module, const char* format, va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    if (source == "JPEGLib" || source.starts_with("Fax3Decode") || source == "Fax4Decode" || source == "PackBitsDecode")
        onError(tiff, complaint, module, format, arguments);
    return 1;
}

} // namespace

TiffFile::TiffFile(Input& input) : m_device(input.device()), m_input(&input) {
    open("rm");
}

TiffFile::TiffFile(QIODevice& output, bool bigTiff) : m_device(output) {
    open(bigTiff ? "w8" : "w");
}

Error TiffFile::failure() const {
    return m_input != nullptr ? m_input->failure(m_complaint) : Error(m_complaint);
}

void TiffFile::open(const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, &m_complaint);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), onWarning, &m_complaint);
    const auto read = [](thandle_t file, void* to, tmsize_t count) {
        return self(file).m_input != nullptr ? static_cast<tmsize_t>(self(file).m_input->read(to, count)) : 0;
    };
    const auto write = [](thandle_t file, void* from, tmsize_t count) -> tmsize_t {
        return self(file).m_device.write(static_cast<const char*>(from), count);
    };
    const auto seek = [](thandle_t file, toff_t offset, int whence) {
        QIODevice& device = self(file).m_device;
        const toff_t target = offset + (whence == SEEK_CUR ? device.pos() : whence == SEEK_END ? device.size() : 0);
        // A seek past the end succeeds, so that the read after it finds the file cut short.
        const toff_t reachable = device.isWritable() ? target : std::min<toff_t>(target, device.size());
        return device.seek(static_cast<qint64>(reachable)) ? target : ~toff_t{0};
    };
    const auto size = [](thandle_t file) { return static_cast<toff_t>(self(file).m_device.size()); };
    m_tiff.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get()));
    if (!m_tiff)
        throw failure();
}

} // namespace umatscope

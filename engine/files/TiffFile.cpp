#include "engine/files/TiffFile.h"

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

TiffFile::TiffFile(Input& input) : m_input(&input) {
    input.seek(0);
    open("rm");
}

TiffFile::TiffFile(std::ostream& output, bool bigTiff) : m_output(&output) {
    open(bigTiff ? "w8" : "w");
}

Error TiffFile::failure() const {
    return m_input != nullptr ? m_input->failure(m_complaint) : Error(m_complaint);
}

toff_t TiffFile::size() const {
    if (m_input != nullptr)
        return m_input->size();
    const std::streampos position = m_output->tellp();
    const std::streamoff end = m_output->seekp(0, std::ios::end).tellp();
    m_output->seekp(position);
    return end;
}

toff_t TiffFile::seek(toff_t offset, int whence) {
    const toff_t position = m_input != nullptr ? m_input->position() : static_cast<toff_t>(m_output->tellp());
    const toff_t target = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size() : 0);
    if (m_input != nullptr)
        m_input->seek(target);
    else if (!m_output->seekp(static_cast<std::streamoff>(target)))
        return ~toff_t{0};
    return target;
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
        return self(file).m_output->write(static_cast<const char*>(from), count) ? count : -1;
    };
    const auto seekTo = [](thandle_t file, toff_t offset, int whence) { return self(file).seek(offset, whence); };
    const auto sizeOf = [](thandle_t file) { return self(file).size(); };
    m_tiff.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seekTo, [](thandle_t) { return 0; }, sizeOf, nullptr, nullptr, options.get()));
    if (!m_tiff)
        throw failure();
}

} // namespace umatscope

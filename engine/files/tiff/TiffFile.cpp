#include "engine/files/tiff/TiffFile.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

namespace umatscope {
namespace {

TiffFile& self(thandle_t handle) {
    return *static_cast<TiffFile*>(handle);
}

std::string textOf(const char* format, va_list arguments) {
    std::array<char, 300> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    return text.data();
}

int onError(TIFF* /*tiff*/, void* complaint, const char* module, const char* format, va_list arguments) {
    auto& complaints = *static_cast<TiffFile::Complaints*>(complaint);
    // Group 3 finds its place again at the next line, which Group 4 cannot.
    if (module != nullptr && std::string_view(module).starts_with("Fax3Decode"))
        complaints.badLines = true;
    else if (complaints.first.empty())
        complaints.first = textOf(format, arguments);
    return 1;
}

/// Most warnings are about tags that we do not use. These decoders, however, only warn where they invent pixels.
int onWarning(TIFF* tiff, void* complaint, const char* module, const char* format, va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    if (source == "JPEGLib" || source.starts_with("Fax3Decode") || source == "Fax4Decode" || source == "PackBitsDecode")
        return onError(tiff, complaint, module, format, arguments);
    if (textOf(format, arguments).find("\"ColorMap\"") != std::string::npos)
        static_cast<TiffFile::Complaints*>(complaint)->lostPalette = true;
    return 1;
}

} // namespace

TiffFile::TiffFile(Input& input, std::uint64_t directory) : m_input(&input) {
    input.seek(0);
    open(directory == 0 ? "rm" : "rmh");
    if (directory != 0 && TIFFSetSubDirectory(get(), directory) == 0)
        throw failure();
    m_complaints.first.clear();
}

TiffFile::TiffFile(std::ostream& output, bool bigTiff) : m_output(&output) {
    open(bigTiff ? "w8" : "w");
}

Error TiffFile::failure() const {
    return m_input != nullptr ? m_input->failure(m_complaints.first) : Error(m_complaints.first);
}

std::pair<const void*, std::size_t> TiffFile::rawList(std::uint32_t tag, TIFFDataType type) const {
    const TIFFField* kind = TIFFFindField(get(), tag, TIFF_ANY);
    const void* values = nullptr;
    std::uint32_t count = 0;
    std::uint16_t shortCount = 0;
    if (kind == nullptr || TIFFFieldDataType(kind) != type)
        return {};
    if (TIFFFieldPassCount(kind) != 0)
        TIFFGetField(get(), tag, TIFFFieldReadCount(kind) == TIFF_VARIABLE2 ? static_cast<void*>(&count) : &shortCount,
                     &values);
    else if (type == TIFF_ASCII && TIFFGetField(get(), tag, &values) != 0)
        count = std::strlen(static_cast<const char*>(values));
    return {values, values != nullptr ? count + shortCount : 0};
}

std::string TiffFile::text(std::uint32_t tag) const {
    const std::vector<char> characters = list<char>(tag, TIFF_ASCII);
    return {characters.begin(), std::ranges::find(characters, 0)};
}

void TiffFile::set(std::uint32_t tag, const TagValue& value) const {
    constexpr std::array types{TIFF_DOUBLE, TIFF_SHORT, TIFF_ASCII};
    static std::string name = "Kept";
    const TIFFFieldInfo kind{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, types.at(value.index()), FIELD_CUSTOM, 1,
                             1,   name.data()};
    if (TIFFFindField(get(), tag, TIFF_ANY) == nullptr)
        TIFFMergeFieldInfo(get(), &kind, 1);
    std::visit(
        [&](const auto& values) {
            if (TIFFFieldPassCount(TIFFFindField(get(), tag, TIFF_ANY)) == 0)
                TIFFSetField(get(), tag, values.data());
            else
                TIFFSetField(get(), tag,
                             static_cast<std::uint32_t>(values.size() + (kind.field_type == TIFF_ASCII ? 1 : 0)),
                             values.data());
        },
        value);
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
        m_input->seek(target + (whence == SEEK_SET ? m_shift : 0));
    else if (!m_output->seekp(static_cast<std::streamoff>(target)))
        return ~toff_t{0};
    return target;
}

void TiffFile::open(const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, &m_complaints);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), onWarning, &m_complaints);
    const auto read = [](thandle_t file, void* to, tmsize_t count) {
        return self(file).m_input != nullptr ? static_cast<tmsize_t>(self(file).m_input->read(to, count))
                                             : self(file).m_output->rdbuf()->sgetn(static_cast<char*>(to), count);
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

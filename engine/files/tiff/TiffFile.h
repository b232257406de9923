#pragma once

#include "engine/files/Input.h"

#include <tiffio.h>

#include "engine/files/Metadata.h"
#include <memory>
#include <ostream>

namespace umatscope {

/// A libtiff handle on a stream, which collects libtiff's complaints instead of printing them.
class TiffFile {
public:
    /// Both throw if libtiff cannot start. Reading starts at the directory of that offset, or at the first for 0.
    explicit TiffFile(Input& input, std::uint64_t directory = 0);
    /// For more than one page, the stream's buffer must also be readable.
    TiffFile(std::ostream& output, bool bigTiff);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    TIFF* get() const { return m_tiff.get(); }

    /// A tag's value, else TIFF's default for it, else `fallback`.
    template <class T>
    T field(std::uint32_t tag, T fallback = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &fallback);
        return fallback;
    }

    /// The values of a tag that libtiff has no meaning for. Empty unless it is there, with that type.
    template <class T>
    std::vector<T> list(std::uint32_t tag, TIFFDataType type) const {
        const auto [values, count] = rawList(tag, type);
        return {static_cast<const T*>(values), static_cast<const T*>(values) + count};
    }
    /// The same as their place and their count.
    std::pair<const void*, std::size_t> rawList(std::uint32_t tag, TIFFDataType type) const;
    std::string text(std::uint32_t tag) const;
    void set(std::uint32_t tag, const TagValue& value) const;

    /// Reads pixels from so many bytes further on than the directory says.
    void shiftBy(std::uint64_t bytes) { m_shift = bytes; }

    bool hasFailed() const { return !m_complaints.first.empty(); }
    void forgetFailure() { m_complaints = {}; }
    /// Whether a Group 3 fax had lines that its decoder made up for.
    bool hadBadLines() const { return m_complaints.badLines; }

    /// Whether libtiff could not read a palette, and would therefore show its indices as grey.
    bool hasLostPalette() const { return m_complaints.lostPalette; }

    /// For the first complaint.
    Error failure() const;

    struct Complaints {
        std::string first;
        bool badLines = false;
        bool lostPalette = false;
    };

private:
    void open(const char* mode);
    toff_t size() const;
    toff_t seek(toff_t offset, int whence);

    Input* m_input = nullptr;
    std::ostream* m_output = nullptr;
    std::uint64_t m_shift = 0;
    Complaints m_complaints;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_tiff{nullptr, TIFFClose};
};

} // namespace umatscope

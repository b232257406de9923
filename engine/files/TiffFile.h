#pragma once

#include "engine/files/Input.h"

#include <tiffio.h>

#include <memory>
#include <ostream>

namespace umatscope {

/// A libtiff handle on a stream, which collects libtiff's complaints instead of printing them.
class TiffFile {
public:
    /// Both throw if libtiff cannot start.
    explicit TiffFile(Input& input);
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

    bool hasFailed() const { return !m_complaint.empty(); }
    void forgetFailure() { m_complaint.clear(); }

    /// For the first complaint.
    Error failure() const;

private:
    void open(const char* mode);
    toff_t size() const;
    toff_t seek(toff_t offset, int whence);

    Input* m_input = nullptr;
    std::ostream* m_output = nullptr;
    std::string m_complaint;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_tiff{nullptr, TIFFClose};
};

} // namespace umatscope

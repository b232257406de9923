#pragma once

#include "engine/files/SavedPage.h"
#include <memory>
#include <ostream>

namespace umatscope {

class TiffFile;

/// Writes a TIFF a page at a time, at any depth. Bilevel pages get Group 4, and the others Deflate.
class TiffWriter {
public:
    /// `axes` say how many pages are to come. The stream's buffer must also be readable if that is more than one.
    TiffWriter(std::ostream& output, const StackAxes& axes = {});
    TiffWriter(const TiffWriter&) = delete;
    TiffWriter& operator=(const TiffWriter&) = delete;
    ~TiffWriter();

    void add(const SavedPage& page);

private:
    void start(const SavedPage& first);

    std::ostream& m_output;
    StackAxes m_axes;
    std::unique_ptr<TiffFile> m_file;
};

} // namespace umatscope

#pragma once

#include "engine/files/SavedPage.h"
#include <memory>
#include <ostream>

namespace umatscope {

class TiffFile;

/// Writes a TIFF a page at a time, at any depth, with Deflate. A bilevel scan gets Group 4. A bilevel page with a place
/// or a pixel size is not compressed, since GDAL inverts Group 4 and ImageJ opens no other form of 1 bit.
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

#pragma once

#include "engine/files/tiff/TiffWriter.h"
#include "engine/files/video/VideoWriter.h"
#include "engine/recipe/Document.h"

#include <future>

namespace umatscope {

/// Puts the results of many pages into one TIFF or one video. Each is written while the next is made.
class PageWriter {
public:
    /// For `count` pages from `first` on, which is 0 if nobody knows. Throws Error if the format cannot hold them.
    PageWriter(std::ostream& output, const Path& name, const Document& first, int count);

    /// It adds to `notices` what the file cannot keep.
    void add(SavedPage result, const Document& page, std::vector<std::string>& notices);
    /// Returns once the last page is in the stream, or throws its failure.
    void wait();
    /// In the TIFF of a video file, the frames up to the promised count that did not decode are left blank.
    void finish();

private:
    void addBlankUpTo(int page);
    void write(int page, double seconds);

    std::ostream& m_output;
    bool m_isLive;
    std::optional<TiffWriter> m_tiff;
    std::optional<VideoWriter> m_video;
    std::string m_extension;
    int m_firstPage;
    int m_count;
    int m_nextPage;
    double m_firstSeconds;
    double m_interval;
    SavedPage m_blank;
    SavedPage m_written;
    std::future<void> m_writing;
};

} // namespace umatscope

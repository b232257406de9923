#pragma once

#include "engine/batch/output/PageWriter.h"

#include <deque>

namespace umatscope {

/// The files that the pages of one input go into: the result, the labels and the overlay. They replace their old
/// versions together. Every Error names the file.
class StackFiles {
public:
    /// See PageWriter.
    StackFiles(const std::vector<Path>& paths, const Document& first, int count);

    /// Takes a page for each file. A camera's frame is in the files when it returns.
    void add(std::vector<SavedPage> pages, const Document& page, std::vector<std::string>& notices);
    /// For a camera: the frames so far are kept, whatever follows.
    void keep();
    /// Ends the files and puts them in place. A camera's then hold the frames up to the last `keep`, also on a full
    /// disk.
    void commit();

private:
    /// False if that fails, or if a frame has been begun since the last `keep`.
    bool finishRecording();

    PendingFiles m_files;
    std::vector<Path> m_paths;
    std::deque<PageWriter> m_writers;
    bool m_isLive;
    int m_begunFrames = 0;
    int m_keptFrames = 0;
    std::vector<std::streampos> m_keptEnds;
};

} // namespace umatscope

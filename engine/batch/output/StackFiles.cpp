#include "engine/batch/output/StackFiles.h"

#include "engine/files/ImageWriter.h"
#include "engine/files/tiff/TiffBytes.h"
#include "engine/platform/Error.h"

namespace umatscope {

StackFiles::StackFiles(const std::vector<Path>& paths, const Document& first, int count)
    : m_files(paths), m_paths(paths), m_isLive(first.decoded.isLive), m_keptEnds(paths.size()) {
    m_files.write(
        [&](std::size_t i, PendingFile& file) { m_writers.emplace_back(file.stream(), paths[i], first, count); });
}

void StackFiles::add(std::vector<SavedPage> pages, const Document& page, std::vector<std::string>& notices) {
    ++m_begunFrames;
    m_files.write([&](std::size_t i, PendingFile& file) {
        m_writers[i].add(std::move(pages[i]), page, notices);
        if (m_isLive) {
            m_writers[i].wait();
            file.flush();
        }
    });
}

void StackFiles::keep() {
    ++m_keptFrames;
    m_files.write(
        [this](std::size_t i, PendingFile& file) { m_keptEnds[i] = file.stream().seekp(0, std::ios::end).tellp(); });
}

bool StackFiles::finishRecording() {
    if (m_begunFrames != m_keptFrames)
        return false;
    try {
        m_files.write([this](std::size_t i, PendingFile& file) {
            m_writers[i].finish();
            file.flush();
        });
        return true;
    } catch (const Error&) {
        return false;
    }
}

void StackFiles::commit() {
    if (m_isLive) {
        // A video that lacks its index still plays. The writers go first, since libtiff writes when it closes.
        const bool isFinished = finishRecording();
        m_writers.clear();
        m_files.write([&](std::size_t i, PendingFile& file) {
            if (!isFinished)
                file.cutAt(m_keptEnds[i]);
            if (isTiffName(m_paths[i]))
                endTiffAfter(file.stream(), m_keptFrames);
        });
    } else {
        m_files.write([this](std::size_t i, PendingFile&) { m_writers[i].finish(); });
    }
    m_files.commit();
}

} // namespace umatscope

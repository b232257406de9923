#include "engine/batch/output/PageWriter.h"

#include "engine/files/ImageWriter.h"
#include "engine/platform/Error.h"
#include "engine/platform/System.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

/// The seconds from page to page, where the file says so and its pages differ only in time.
std::optional<double> statedInterval(const Decoded& decoded) {
    const std::optional<Quantity>& step = decoded.metadata.steps.frames;
    const StackAxes axes = decoded.axes.value_or(StackAxes());
    // ImageJ calls the pages of a plain stack slices, also where they have a frame interval.
    const bool isInTime = !decoded.hasUnkeptAxes && axes.channels == 1 &&
                          (axes.slices == 1 || (axes.frames == 1 && !decoded.metadata.steps.slices));
    return step && isInTime ? step->seconds() : std::nullopt;
}

} // namespace

PageWriter::PageWriter(std::ostream& output, const Path& name, const Document& first, int count)
    : m_output(output), m_isLive(first.decoded.isLive), m_extension(extensionOf(name)), m_firstPage(first.page),
      m_count(count), m_nextPage(first.page), m_firstSeconds(first.decoded.seconds.value_or(0)),
      m_interval(statedInterval(first.decoded).value_or(stackInterval)) {
    const Decoded& decoded = first.decoded;
    if (isSavedVideoFormat(extensionOf(name)))
        m_video.emplace(output, extensionOf(name), m_interval, m_isLive);
    else if (!isTiffName(name))
        throw Error(fmt::format("only TIFF (.tif) holds all {} pages, or else a video (.mkv or .mp4)", count));
    else if (count == 0)
        throw Error("a TIFF needs its length beforehand. Give --frames N, or save a video (.mkv or .mp4)");
    else
        m_tiff.emplace(output, first.isFootage()                        ? StackAxes{.frames = count}
                               : count == decoded.pages && decoded.axes ? *decoded.axes
                                                                        : StackAxes{.slices = count});
}

void PageWriter::addBlankUpTo(int page) {
    for (; m_nextPage < std::min(page, m_firstPage + m_count); ++m_nextPage)
        m_tiff->add(m_blank);
}

void PageWriter::add(SavedPage result, const Document& page, std::vector<std::string>& notices) {
    wait();
    std::ranges::move(lossesOf(result, m_extension), std::back_inserter(notices));
    if (m_video && page.decoded.metadata.steps.frames && !statedInterval(page.decoded))
        notices.push_back(
            fmt::format("A video cannot keep this stack's times, so its frames lie {} s apart.", m_interval));
    const double evenSeconds = (page.page - m_firstPage) * m_interval;
    const double seconds = page.isFootage() ? *page.decoded.seconds - m_firstSeconds : evenSeconds;
    if (m_tiff && std::abs(seconds - evenSeconds) > m_interval / 2)
        notices.push_back(
            std::string(page.decoded.isLive
                            ? "The camera has not kept its own rate, which is all that TIFF keeps."
                            : "The frames are unevenly spaced in time, and TIFF keeps only their mean interval.") +
            " A video (.mkv) keeps each time.");
    if (m_extension == "mkv" && m_interval < 0.001)
        notices.emplace_back("Matroska counts milliseconds, so the saved frames lie 1 ms apart, and play too slowly.");
    if (m_extension == "mp4" && (result.image.width() % 2 != 0 || result.image.height() % 2 != 0))
        notices.emplace_back("MP4 needs even sides, so the last row or column is repeated.");
    if (m_tiff && page.page > m_nextPage)
        notices.emplace_back("In the TIFF, the frames that do not decode are blank.");
    if (m_tiff && page.isFootage() && m_blank.image.empty())
        m_blank = {Image(result.image.shape()), result.metadata, result.isBilevel};
    // The result stays here until it is written, since its buffer must go back on this thread.
    m_written = std::move(result);
    constexpr std::size_t bytesWorthAThread = 1 << 18;
    const bool overlaps = !m_isLive && m_written.image.shape().bytes() >= bytesWorthAThread;
    m_writing =
        std::async(overlaps ? std::launch::async : std::launch::deferred, &PageWriter::write, this, page.page, seconds);
}

void PageWriter::write(int page, double seconds) {
    if (m_video) {
        m_video->add(m_written.image, seconds);
        return;
    }
    try {
        addBlankUpTo(page);
        if (m_nextPage++ < m_firstPage + m_count)
            m_tiff->add(m_written);
    } catch (const Error& error) {
        // libtiff knows only that a write failed.
        throw m_output ? error : Error(systemErrorText());
    }
}

void PageWriter::wait() {
    if (m_writing.valid())
        m_writing.get();
}

void PageWriter::finish() {
    wait();
    if (m_video)
        m_video->finish();
    else if (!m_isLive)
        addBlankUpTo(INT_MAX);
    m_tiff.reset();
}

} // namespace umatscope

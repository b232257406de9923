#include "engine/userkernel/binding/Indexing.h"

#include <cmath>

namespace umatscope {
namespace {

/// The most samples of a row that one work-item takes.
constexpr double mostAcross = 64;

bool divides(double part, double whole) {
    return part > 0 && std::fmod(whole, part) == 0;
}

bool isChannelCount(double samples) {
    return samples == 3 || samples == 4;
}

/// All lengths count samples.
class Reader {
public:
    Reader(const Survey& survey, const std::vector<KernelParameter>& signature, std::size_t image)
        : m_survey(survey), m_signature(signature), m_image(signature[image]),
          m_bytes(m_image.element().scalar != nullptr ? static_cast<double>(m_image.element().scalar->bytes) : 1) {
        const Footprint& footprint = survey.footprintOf(m_image.name);
        m_extent = (footprint.main().end - footprint.main().first) / m_bytes;
        m_widest = footprint.widest / m_bytes;
    }

    std::optional<Indexing> read() {
        const bool isFlat = m_survey.trace().dimensions == 1;
        if (!m_survey.moves(m_image.name) || m_survey.trace().dimensions == 0 || !(isFlat ? readFlat() : readGrid()))
            return std::nullopt;
        if (m_found.channels > 1 && m_image.storedLanes() == 1 && !goesOnEvenly())
            return std::nullopt;
        const double plane = Survey::width * Survey::height;
        m_found.hasChannelAxis = stride(2) > 0;
        if (m_found.channels == 1 && m_found.span == Indexing::Span::Pixels && !m_found.pitch &&
            (stride(2) == plane || (m_extent > 2 * plane && m_extent < 4 * plane))) {
            m_found.isPlanar = true;
            m_found.channels = m_extent > 3 * plane ? 4 : 3;
        }
        return m_found;
    }

private:
    double stride(std::size_t axis) const { return m_survey.strideOf(m_image.name, axis) / m_bytes; }

    /// Colours lie evenly up to the end of a row. A kernel that only takes every third pixel wraps or stops before
    /// that.
    bool goesOnEvenly() const {
        constexpr std::uint64_t beforeEnd = 17;
        const std::size_t axis = m_found.isSwapped ? 1 : 0;
        const auto last = static_cast<std::uint64_t>(Survey::width * m_found.channels) / m_found.item.x - beforeEnd;
        const Footprint& near = m_survey.footprintOf(m_image.name);
        if (m_found.span != Indexing::Span::Pixels || near.writes.isInText || last <= m_survey.launch().item.at(axis))
            return true;
        const DryTrace far = m_survey.traceWith([&](DryLaunch& launch) { launch.item.at(axis) = last; });
        const double expected = stride(axis) * static_cast<double>(last - m_survey.launch().item.at(axis));
        const bool isRead = Survey::footprintIn(far, m_image.name).reads.isReached || !near.reads.isReached;
        return !(m_survey.shiftIn(far, m_image.name) / m_bytes < 0.9 * expected) &&
               (isRead || (!Survey::works(far) && m_extent >= 3));
    }

    /// Whether each work-item writes several rows of an image with this one's strides.
    bool writesSeveralRows(double down) const {
        return std::ranges::any_of(m_signature, [&](const KernelParameter& other) {
            const Footprint& footprint = m_survey.footprintOf(other.name);
            const double bytes =
                other.element().scalar != nullptr ? static_cast<double>(other.element().scalar->bytes) : 1;
            const double extent = (footprint.writes.end - footprint.writes.first) / bytes;
            // A kernel that swaps two pixels of a colour row reaches as far, but not by whole rows.
            return m_survey.strideOf(other.name, m_found.isSwapped ? 0 : 1) / bytes == down && extent > Survey::width &&
                   extent <= down && std::fmod(extent, Survey::width) <= mostAcross;
        });
    }

    /// Four samples that are loaded as one vector are four grey pixels, unless the kernel treats them as colours.
    int channelsFor(double across) const {
        const auto takesOneSample = [this](const KernelParameter& other) {
            return other.isPointer() && other.element().scalar != nullptr && other.element().lanes == 1 &&
                   m_survey.strideOf(other.name, 0) == static_cast<double>(other.element().bytes());
        };
        if (across == 2 && m_image.storedLanes() == 2 && std::ranges::any_of(m_signature, takesOneSample))
            return 2;
        const bool isColour =
            m_widest == 1 || across == 3 || m_image.storedLanes() == 4 || m_survey.trace().clues.mixesColours;
        return isChannelCount(across) && isColour ? static_cast<int>(across) : 1;
    }

    bool findPitch(double down) {
        for (std::size_t i = 0; i < m_signature.size(); ++i) {
            const double pitch =
                m_survey.meanings[i] == Meaning::Pitch ? m_survey.launch().values.at(m_signature[i].name) : 0;
            if (divides(pitch, down * m_bytes) && down <= 16 * pitch) {
                m_found.pitch = i;
                m_found.pitchUnit = static_cast<std::size_t>(down * m_bytes / pitch);
            }
        }
        return m_found.pitch.has_value();
    }

    bool readFlat() {
        const double step = stride(0);
        if (findPitch(step) || (divides(Survey::width, step) && step <= 4 * Survey::width)) {
            m_found.span = Indexing::Span::Row;
            m_found.channels = channelsFor(std::round(m_extent / Survey::width));
            return true;
        }
        m_found.channels = channelsFor(step);
        m_found.item.x = static_cast<std::size_t>(step);
        if (m_extent > 40 * Survey::width * m_found.channels &&
            m_extent <= Survey::width * Survey::height * m_found.channels)
            m_found.span = Indexing::Span::Column;
        return divides(1, step) && step < Survey::height;
    }

    bool readGrid() {
        m_found.isSwapped = stride(0) > stride(1);
        const double across = std::min(stride(0), stride(1));
        const double down = std::max(stride(0), stride(1));
        if (!divides(1, across) || across > mostAcross)
            return false;
        m_found.item.x = static_cast<std::size_t>(across);
        m_found.channels = channelsFor(across);
        if (findPitch(down))
            return true;
        if (!divides(Survey::width, down)) {
            m_found.rowLength = down / m_found.channels;
            return down >= 32 * across;
        }
        // The row's length tells the channels, unless a work-item goes through several rows.
        const double rows = down / Survey::width;
        const bool spansTheRows = writesSeveralRows(down);
        const bool mayBeChannels = isChannelCount(rows) || (rows == 2 && m_image.storedLanes() == 2);
        if (rows == 1 || (mayBeChannels && !spansTheRows && (across == 1 || divides(rows, across))))
            m_found.channels = static_cast<int>(rows);
        else if (!divides(m_found.channels, rows) || (m_found.channels == rows && spansTheRows))
            m_found.channels = 1;
        m_found.item.y = static_cast<std::size_t>(rows) / m_found.channels;
        return true;
    }

    const Survey& m_survey;
    const std::vector<KernelParameter>& m_signature;
    const KernelParameter& m_image;
    double m_bytes;
    double m_extent = 0;
    double m_widest = 0;
    Indexing m_found;
};

} // namespace

std::optional<Indexing> Indexing::of(const Survey& survey, const std::vector<KernelParameter>& signature,
                                     std::size_t image) {
    return Reader(survey, signature, image).read();
}

} // namespace umatscope

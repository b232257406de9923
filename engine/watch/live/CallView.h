#pragma once

#include "engine/chain/Source.h"

#include <vector>

namespace umatscope {

/// An image that a watched call took or gave.
class CallImage {
public:
    CallImage() = default;
    /// `samples` are as the program has them, and become this object's. `colours` is as in NotedBuffer.
    CallImage(Image samples, std::string colours);

    bool empty() const { return m_source.image.empty(); }
    /// In its true colours, with red first.
    const Source& source() const { return m_source; }
    /// Whether those are other numbers than the program's own, as for HSV.
    bool isConverted() const { return !m_samples.empty(); }
    /// The program's own numbers, in any order of channels.
    const Image& samples() const { return isConverted() ? m_samples : m_source.image; }
    /// Such as "BGR" or "HSV". It is empty for fewer than three channels.
    const std::string& colours() const { return m_colours; }
    /// The program's own values, in its order.
    std::vector<double> pixel(int x, int y) const;
    std::size_t bytes() const;

private:
    Source m_source;
    Image m_samples;
    std::string m_colours;
    bool m_isSwapped = false;
};

/// The x and y of each point. One point is a keypoint, two are a line, and more are a closed shape.
using Outline = std::vector<std::array<float, 2>>;

/// What is plotted of a call over the frames.
struct CallMeasure {
    enum class Kind : std::uint8_t { None, Mean, SetShare, Outlines };

    Kind kind = Kind::None;
    double value = 0;
};

/// All that can be seen of one call.
struct CallView {
    std::vector<CallImage> inputs;
    std::vector<CallImage> outputs;
    /// They lie on the first input.
    std::optional<std::vector<Outline>> outlines;

    /// The first output, or else the first input. It is null if there is neither.
    const CallImage* main() const;
    std::size_t bytes() const;
    /// The count of its outlines, the share of set pixels in a mask, or else the mean of all finite samples.
    CallMeasure measure() const;
};

} // namespace umatscope

#pragma once

#include "engine/chain/Report.h"
#include "engine/ocl/MatPool.h"

namespace umatscope {

/// An image that stays where it was made, and is copied to the other side only when that is asked for.
class Plane {
public:
    explicit Plane(Image image);
    /// `mat` is a lease of `pool`.
    Plane(std::shared_ptr<UMat> mat, MatPool& pool);

    const Shape& shape() const { return m_shape; }
    /// No two planes of a process have the same.
    std::uint64_t serial() const { return m_serial; }
    bool isOnDevice() const { return m_mat != nullptr; }

    /// Both keep the copy that they make.
    const Image& onHost();
    const UMat& onDevice(MatPool& pool);

    /// Neither keeps one.
    Image download() const;
    Image part(const Rect& region) const;

    /// Empty if it has no gaps.
    Image gapsOnHost() const { return gaps ? gaps->onHost() : Image(); }

    /// Frees its buffer on the device, if the host has the pixels too.
    void leaveDevice();

    /// The samples within a region that are no gaps. It keeps them for the next call.
    const std::vector<Image>& validSamplesIn(const Rect& region);

    /// Where it holds no data, or null.
    std::shared_ptr<Plane> gaps;
    /// Whether its gaps hold values from their rim, which a neighbourhood may see.
    bool hasFilledGaps = false;
    /// If its gaps were stamped, for verifying: what the operation took and gave.
    std::shared_ptr<Plane> operand;
    std::shared_ptr<Plane> unstamped;

    /// The last histogram that was counted, and of which pixels.
    std::shared_ptr<const CountedHistogram> histogram;
    Rect histogramRegion;
    std::vector<std::shared_ptr<const CountedHistogram>> channelHistograms;

private:
    Shape m_shape;
    std::uint64_t m_serial;
    Image m_image;
    std::shared_ptr<UMat> m_mat;
    MatPool* m_pool = nullptr;
    std::vector<Image> m_valid;
    Rect m_validRegion;
};

} // namespace umatscope

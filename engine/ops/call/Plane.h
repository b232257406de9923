#pragma once

#include "engine/ocl/MatPool.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/histogram/PieceSamples.h"
#include "engine/ops/mask/PackedMask.h"
#include "engine/trace/Trace.h"

namespace umatscope {

/// A histogram and how it came about. Every run on the same pixels shares it.
struct CountedHistogram {
    Histogram histogram;
    /// Empty where the host counted.
    std::vector<KernelRun> kernels;
};

/// An image that stays where it was made, and is copied to the other side only when that is asked for.
class Plane {
public:
    explicit Plane(Image image);
    /// `mat` is a lease of `pool`.
    Plane(std::shared_ptr<UMat> mat, MatPool& pool);
    /// A mask that has only its bits until its samples are asked for. `unpack` then makes them in a lease of `pool`.
    Plane(const Shape& shape, MatPool& pool, std::function<std::shared_ptr<UMat>()> unpack);

    const Shape& shape() const { return m_shape; }
    /// No two planes of a process have the same.
    std::uint64_t serial() const { return m_serial; }
    bool isOnHost() const { return !m_image.empty(); }
    bool isOnDevice() const { return m_mat != nullptr || m_unpack; }
    /// Whether `nonZero` is all that it holds.
    bool isPacked() const { return m_unpack && nonZero; }
    /// Makes the samples of a packed mask as a part of the running step. Asked for later, they are a helper's work.
    void unpack() const;

    /// Both keep the copy that they make.
    const Image& onHost();
    const UMat& onDevice(MatPool& pool);

    /// Starts the upload that `onDevice` would make, and does not wait for it.
    void sendAhead(MatPool& pool);
    /// Neither keeps one.
    Image download() const;
    Image part(const Rect& region) const;

    /// Empty if all of its pixels are valid.
    Image noDataOnHost() const { return noDataMask ? noDataMask->onHost() : Image(); }

    /// Frees its buffer on the device, if the host has the pixels too.
    void leaveDevice();

    /// The valid samples within a region, on the host.
    PieceSamples validSamplesIn(const Rect& region);

    /// Where it holds no data, or null.
    std::shared_ptr<Plane> noDataMask;
    /// Whether its no-data pixels hold values from their rim, which a neighbourhood may see.
    bool hasFilledNoData = false;
    /// Its samples that are not 0, once a step has had them as bits.
    std::optional<PackedMask> nonZero;

    /// The last histogram that was counted, and of which pixels.
    std::shared_ptr<const CountedHistogram> histogram;
    Rect histogramRegion;
    std::vector<std::shared_ptr<const CountedHistogram>> plots;

private:
    const std::shared_ptr<UMat>& samplesOnDevice() const;

    Shape m_shape;
    std::uint64_t m_serial;
    Image m_image;
    mutable std::shared_ptr<UMat> m_mat;
    mutable std::function<std::shared_ptr<UMat>()> m_unpack;
    MatPool* m_pool = nullptr;
    /// See MatPool::inPlace.
    bool m_liesInPlace = false;
    /// It goes first, since it reads the image and writes the UMat.
    std::shared_ptr<UMat::Arrival> m_arrival;
};

} // namespace umatscope

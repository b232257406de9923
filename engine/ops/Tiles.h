#pragma once

#include "engine/ocl/Kernel.h"
#include "engine/ocl/Program.h"
#include "engine/ocl/UMat.h"

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace umatscope {

/// How kernels/tiles.cl divides an image.
class Tiles {
public:
    /// Nothing where tiles do not serve: on a CPU, for floats, several channels or a wide window.
    static std::optional<Tiles> of(const UMat& src, const UMat& dst, int radius);
    /// The same for that many sliding sums of a box, which can be wider.
    static std::optional<Tiles> ofBox(const UMat& src, const UMat& dst, int radius, int sums);
    std::string option() const { return "-D TILES=" + std::to_string(m_columns); }

    /// Whether the built kernel allows a tile's work-group.
    bool canRun(Program& program, const std::string& kernel) const;

    int margin() const { return m_margin; }

    /// Symmetric `taps` as the kernels take them.
    std::vector<float> weights(std::span<const double> taps) const;

    // Each runs a kernel whose arguments are set.
    void runWeighted(Kernel& kernel, const std::stop_token& stop) const;
    void runSliding(Kernel& kernel, const std::stop_token& stop) const;

private:
    Tiles(const Shape& shape, int margin) : m_shape(shape), m_margin(margin) {}
    std::size_t count(std::size_t rows) const;

    Shape m_shape;
    int m_margin;
    int m_columns = 256;
};

} // namespace umatscope

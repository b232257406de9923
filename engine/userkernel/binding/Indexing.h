#pragma once

#include "engine/userkernel/binding/BoundPass.h"
#include "engine/userkernel/binding/Survey.h"

namespace umatscope {

/// The layout of an image that a kernel's indices imply, and what each work-item takes of it.
struct Indexing {
    enum class Span : std::uint8_t { Pixels, Row, Column };

    int channels = 1;
    bool isPlanar = false;
    /// The third axis counts the channels.
    bool hasChannelAxis = false;
    bool isSwapped = false;
    /// Of a launch with one axis.
    Span span = Span::Pixels;
    /// The samples across and the rows down for each work-item.
    WorkSize item;
    /// In pixels. It is not Survey::width if rows have a border or a fixed length.
    double rowLength = Survey::width;
    /// The argument that gives the distance between rows, and the bytes that it counts in.
    std::optional<std::size_t> pitch;
    std::size_t pitchUnit = 1;

    /// Nothing if the strides are unknown, or fit no image.
    static std::optional<Indexing> of(const Survey& survey, const std::vector<KernelParameter>& signature,
                                      std::size_t image);
};

} // namespace umatscope

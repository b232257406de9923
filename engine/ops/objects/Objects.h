#pragma once

#include "engine/ops/Operation.h"

#include <array>
#include <cstdint>
#include <functional>

namespace umatscope {

struct HostLabels;

/// Selected pixels that hang together.
struct Object {
    std::uint64_t area = 0;
    /// The centroid.
    double x = 0;
    double y = 0;
    Rect box;
    /// Of the unprepared image. They are NaN if one of the samples is.
    double mean = 0;
    double lowest = 0;
    double highest = 0;
};

/// The column that a pixel size calibrates.
inline constexpr std::size_t areaColumn = 0;

/// With the columns of an Object, which `at` gives for a row on any thread.
Table tableOf(std::size_t size, std::function<Object(std::size_t row)> at);

Object objectAt(const Table& table, std::size_t row);

/// Whether pixels that meet only at a corner hang together.
enum class Connectivity : std::uint8_t { Edges = 4, Corners = 8 };

/// How objects are painted over a grey or a colour image, into three channels of u8.
struct ObjectStyle {
    /// Only their edge pixels, and the image is not dimmed.
    bool outlines = false;
    /// From black to white.
    Range range;

    /// Levels of the painting for each unit of the samples.
    double gain() const {
        return range.highest > range.lowest ? (outlines ? 127.5 : 50) / (range.highest / 2 - range.lowest / 2) : 0;
    }
};

/// 0xRRGGBB. Objects take them in turn.
inline constexpr std::array<std::uint32_t, 12> objectColours{0xff5a5f, 0x2ec4f2, 0xffd23f, 0x9b6bff,
                                                             0x3ddc84, 0xff8ad8, 0x4f8bff, 0xff9636,
                                                             0x19d3c0, 0xe05cff, 0xb4e33d, 0xf4b6a0};

// An Object's columns and the `further` ones, for an operation that takes the grey of the source.
Table measureObjects(const HostCall& call, const HostLabels& labels, const std::vector<std::string>& further);
Table measureObjects(const DeviceCall& call, const std::vector<std::string>& further);

// The same with that one further column alone, which spares measuring the others.
Table measureColumn(const HostCall& call, const HostLabels& labels, const std::string& column);
Table measureColumn(const DeviceCall& call, const std::string& column);

/// Takes a mask, and gives a table that has only its size and its runs.
Step runsStep(Connectivity connectivity);
/// Takes a mask, and gives each object's id in its pixels, as s32.
Step idsStep(Connectivity connectivity);
/// Each object's id in its pixels, as `leastDepth` or, for more than 65535 objects, as s32.
Image labelImageOf(const Table& runs, const Shape& shape, Depth leastDepth);

const Operation& objectsOperation();
// Two ways to look at what a step of that operation has measured. Each takes the same inputs.
/// Gives three channels of u8.
Step paintingStep(const Values& measured, const ObjectStyle& style);
/// Gives one pixel, which holds the id of the object at that place, or 0.
Step pickingStep(const Values& measured, int x, int y);

Parameter connectivityParameter();
Connectivity connectivityOf(const Values& values);

} // namespace umatscope

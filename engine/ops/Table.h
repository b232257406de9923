#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace umatscope {

/// One measure of an object. The CSV file, the window's table and the check against the host all follow it.
struct Column {
    std::string_view name;
    /// What the window shows after the point. It is -1 for a value in the samples' units, which gets six digits.
    int decimals = 0;
    /// By what share of the row's largest sample a device's value may differ from the host's.
    double tolerance = 0;
};

/// A mask's objects, in the reading order of their first pixels. An object's id is its row plus 1. Rows are worked out
/// when they are asked for, on any thread.
struct Table {
    std::span<const Column> columns;
    std::size_t size = 0;
    /// Fills in one value for each column.
    std::function<void(std::size_t row, std::span<double> values)> read;

    std::vector<double> row(std::size_t index) const {
        std::vector<double> values(columns.size());
        read(index, values);
        return values;
    }
};

} // namespace umatscope

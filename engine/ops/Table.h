#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace umatscope {

/// One measure of an object. The CSV file, the window's table and the check against the host all follow it.
struct Column {
    std::string name;
    /// What the window shows after the point. It is -1 for a value in the samples' units, which gets six digits.
    int decimals = 0;
    /// By what share of the row's largest sample a device's value may differ from the host's.
    double tolerance = 0;

    bool operator==(const Column&) const = default;
};

/// Selected pixels side by side, as kernels/masks/sieve.cl lists them.
struct ObjectRun {
    /// Its row in the table.
    std::uint32_t object = 0;
    int y = 0;
    int left = 0;
    /// One past the last.
    int end = 0;
};

/// Runs in reading order. Copies share them.
struct ObjectRuns {
    std::span<const ObjectRun> all;
    /// Keeps their memory, which can be a device's, alive.
    std::shared_ptr<const void> owner;

    static ObjectRuns of(std::vector<ObjectRun> runs) {
        const auto held = std::make_shared<const std::vector<ObjectRun>>(std::move(runs));
        return {*held, held};
    }
};

/// A mask's objects, in the reading order of their first pixels. An object's id is its row plus 1. Rows are worked out
/// when they are asked for, on any thread.
struct Table {
    std::vector<Column> columns;
    std::size_t size = 0;
    /// Fills in one value for each column.
    std::function<void(std::size_t row, std::span<double> values)> read;
    /// Empty unless they were asked for.
    ObjectRuns runs;

    std::vector<double> row(std::size_t index) const {
        std::vector<double> values(columns.size());
        read(index, values);
        return values;
    }
    /// One column's values, worked out on all cores.
    std::vector<double> column(std::size_t index) const;
};

} // namespace umatscope

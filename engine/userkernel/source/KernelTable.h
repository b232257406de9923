#pragma once

#include <string>
#include <vector>

namespace umatscope {

/// An array that is filled on the device before each run.
struct KernelTable {
    static constexpr std::string_view kernelPrefix = "umat_table_";

    std::string name;
    std::string type;
    /// Formulas for its length, or for its rows and its columns.
    std::vector<std::string> sides;
    /// How many values its list has. It is 0 for an expression.
    std::size_t listed = 0;
    /// Its kernel takes the array, its rows and columns, these sizes of the image as ints, and these sliders as floats.
    std::vector<std::string> sizes;
    std::vector<std::string> sliders;

    std::string kernel() const { return std::string(kernelPrefix) + name; }
    /// The kernel that fills it from the value on that line, which is an expression, a list, "box", "gaussian" or
    /// "gaussian(SIGMA)".
    std::string kernelSource(const std::string& value, int line) const;

    static void fields(auto& self, auto& archive) {
        archive(self.name, self.type, self.sides, self.listed, self.sizes, self.sliders);
    }
    bool operator==(const KernelTable&) const = default;
};

} // namespace umatscope

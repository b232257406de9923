#include "engine/userkernel/source/KernelTable.h"

#include "engine/userkernel/source/ScalarType.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// Fractions add up to 1. Whole numbers have 4 in the middle for each side of 3, as 1 2 1 has.
std::string gaussianCode(const std::string& sigma, bool isWhole) {
    return fmt::format(R"(const float umat_sigma = {};
float umat_weight = 1.0f;
for (int umat_axis = 0; umat_axis < 2; ++umat_axis) {{
    const int umat_side = umat_axis ? umat_rows : umat_columns, umat_at = umat_axis ? i / umat_columns : i % umat_columns;
    float umat_sum = 0.0f;
    for (int umat_j = 0; umat_j < umat_side; ++umat_j) {{
        const float umat_z = (umat_j - (umat_side - 1) * 0.5f) / fmax(umat_sigma, 0.1f);
        umat_sum += exp(-0.5f * umat_z * umat_z);
        umat_weight *= umat_j == umat_at ? exp(-0.5f * umat_z * umat_z) : 1.0f;
    }}
    umat_weight {};
}}
)",
                       sigma, isWhole ? "*= max(1, umat_side - 1)" : "/= umat_sum");
}

} // namespace

std::string KernelTable::kernelSource(const std::string& value, int line) const {
    const bool isWhole = ScalarType::find(type)->isWhole;
    const Tokens words = tokensOf(value);
    const auto isPreset = [&](std::string_view preset) {
        return !words.empty() && words[0] == preset && std::ranges::count(sliders, preset) == 0;
    };
    const auto onItsLine = [line](std::string_view text) { return fmt::format("\n#line {}\n{}\n", line, text); };
    std::string before;
    std::string entry = onItsLine(value);
    if (listed > 0) {
        before = fmt::format("const {} umat_list[] ={};", type, entry);
        entry = "umat_list[i]";
    } else if (isPreset("box") && words.size() == 1) {
        entry = isWhole ? "1" : "1.0f / (umat_rows * umat_columns)";
    } else if (isPreset("gaussian") && (words.size() == 1 || words[1] == "(")) {
        // Without a sigma, the size gives one as it does in OpenCV.
        before = gaussianCode(words.size() > 1 ? onItsLine(value.substr(value.find('(')))
                                               : "0.15f * (max(umat_rows, umat_columns) - 1) + 0.5f",
                              isWhole);
        entry = "umat_weight";
    }
    std::string inputs;
    for (const std::string& size : sizes)
        inputs += ", int " + size;
    for (const std::string& slider : sliders)
        inputs += ", float " + slider;
    return fmt::format("\n__kernel void {0}(__global {1}* umat_table, int umat_rows, int umat_columns{2}) {{\n"
                       "const int i = get_global_id(0);\nif (i >= umat_rows * umat_columns) return;\n"
                       "{3}umat_table[i] = convert_{1}{4}({5});\n}}\n",
                       kernel(), type, inputs, before, isWhole ? "_sat_rte" : "", entry);
}

} // namespace umatscope

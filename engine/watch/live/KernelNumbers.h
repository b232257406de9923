#pragma once

#include "engine/image/Depth.h"

#include <optional>
#include <string>
#include <vector>

namespace umatscope {

/// One of OpenCL's types for a number or a vector, such as "uchar" or "float4".
class NumberType {
public:
    /// Nothing for any other type.
    static std::optional<NumberType> named(std::string_view type);

    std::size_t count() const { return m_count; }
    bool isWhole() const;
    Range limits() const;
    /// Empty unless the bytes have its size.
    std::vector<double> read(std::string_view bytes) const;
    /// From numbers with commas between them. One number fills a vector. Nothing unless the type can hold them.
    std::optional<std::string> bytesOf(std::string_view text) const;

private:
    template <class Visitor>
    auto visit(const Visitor& visitor) const;

    std::size_t m_scalar = 0;
    std::size_t m_count = 1;
};

} // namespace umatscope

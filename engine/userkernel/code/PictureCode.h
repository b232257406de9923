#pragma once

#include "engine/userkernel/code/CppFunction.h"

namespace umatscope {

/// A UMat of the generated function that holds a picture. Planes lie below each other.
struct CodedPicture {
    std::string mat;
    PixelFormat format;
};

/// Adds the calls of OpenCV that do what kernels/reformat.cl does, and gives the UMat that they make. `parts` is the
/// picture, or its three planes. `border` is a C++ expression, or empty.
std::string reformatted(CppFunction& function, const std::vector<CodedPicture>& parts, const PixelFormat& wanted,
                        const std::string& border = "");

} // namespace umatscope

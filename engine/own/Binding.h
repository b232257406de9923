#pragma once

#include "engine/own/KernelPlan.h"

namespace umatscope {

/// One of a kernel's parameters, as the driver describes it.
struct KernelParameter {
    enum class Space : std::uint8_t { Private, Global, Constant, Local };

    std::string name;
    /// Of a pointer, what it points to.
    std::string type;
    Space space = Space::Private;
    bool isConst = false;
};

/// What one argument gets.
struct BoundArgument {
    enum class Gets : std::uint8_t { Source, Result, Step, Offset, Rows, Columns, Scalar, Table };

    std::string name;
    Gets gets = Gets::Scalar;
    std::string type;
    /// Of a scalar, as its type holds it.
    double value = 0;

    static void fields(auto& self, auto& archive) { archive(self.name, self.gets, self.type, self.value); }
};

/// What a scalar gets that has neither a value nor a declared default.
inline constexpr double undeclaredScalar = 1;

/// A Step and an Offset are those of the image before them. Throws Error, naming the argument that cannot be bound
/// and showing a form that works.
std::vector<BoundArgument> bindSignature(const std::vector<KernelParameter>& signature, const KernelPlan& plan);

/// Our argument list, for a plan of the kind Threshold.
std::vector<KernelParameter> thresholdSignature(Depth depth);

} // namespace umatscope

#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// One of a kernel's parameters, as the driver describes it.
struct KernelParameter {
    enum class Space : std::uint8_t { Private, Global, Constant, Local };

    std::string name;
    /// Of a pointer, what it points to.
    std::string type;
    Space space = Space::Private;
    /// For an image, whether it is read_only.
    bool isConst = false;
};

/// What one argument gets.
struct BoundArgument {
    /// A Further source is one beside the chain's image, and Local is a __local pointer.
    enum class Gets : std::uint8_t {
        Source,
        Further,
        Result,
        Step,
        Offset,
        Rows,
        Columns,
        Numbers,
        Table,
        Buffer,
        Local,
        Sampler
    };
    /// How an image arrives: with a step and an offset, or as an image2d_t for read_imagef or for read_imageui.
    enum class Form : std::uint8_t { Pointer, FloatImage, WholeImage };

    std::string name;
    Gets gets = Gets::Numbers;
    std::string type;
    /// Of a scalar or a vector, as its type holds them.
    NumberList lanes;
    /// The place of the image that a step, an offset or a size describes.
    std::size_t owner = 0;
    /// Of a table, a buffer or local memory. Local memory with none has one for each work-item of a group.
    std::size_t entries = 0;
    Form form = Form::Pointer;

    bool isImage() const { return gets <= Gets::Result; }
    /// For an image.
    Shape shapeIn(const KernelPlan& plan) const;
    /// For local memory.
    std::size_t localBytes(WorkSize group) const;

    static void fields(auto& self, auto& archive) {
        archive(self.name, self.gets, self.type, self.lanes, self.owner, self.entries, self.form);
    }
};

/// What a buffer gets that has no declaration.
inline constexpr std::size_t undeclaredEntries = 256;

/// What a scalar gets that has neither a value nor a declared default.
inline constexpr double undeclaredScalar = 1;

/// Throws Error, naming the argument that cannot be bound and showing a form that works.
std::vector<BoundArgument> bindSignature(const std::vector<KernelParameter>& signature, const KernelPlan& plan);

/// Our argument list, for a plan of the kind Threshold.
std::vector<KernelParameter> thresholdSignature(Depth depth);

} // namespace umatscope

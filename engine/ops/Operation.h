#pragma once

#include "engine/image/Image.h"
#include "engine/ops/Parameter.h"

#include <algorithm>
#include <stop_token>

namespace umatscope {

struct DeviceCall;
struct KernelJob;
class Samples;

/// An operation's place in a chain, which also says what it gives.
enum class Stage : std::uint8_t {
    /// Gives an image like the one that it takes.
    Prepare,
    /// Gives values for the selection, and hands the image on as it is.
    Choose,
    /// Gives the result. It has the parameters `type` and `maxval`.
    Select,
};

/// What a Choose operation found.
struct Chosen {
    Values values;
    std::vector<std::string> notices;
};

/// All that there is to know about one operation. chain/OperationTable.cpp lists them.
struct Operation {
    std::string name;
    std::string title;
    std::string help;
    Stage stage = Stage::Prepare;
    std::vector<Parameter> parameters;

    /// For Choose and Select: the parameter that puts this operation into the chain by being set.
    std::string trigger;
    /// For Choose: the parameter of the selection that it sets.
    std::string chooses;

    /// Throws if the step cannot work on such an image, and rounds values as they will be used.
    void (*settle)(Values& values, const Shape& input) = nullptr;
    bool (*needsDoubles)(Depth depth) = [](Depth depth) { return depth == Depth::F64; };

    /// The plain version: the reference for the kernel, and what runs without a device.
    Image (*onHost)(const Image& src, const Values& values, const std::stop_token& stop) = nullptr;
    /// Compile, set the arguments, run.
    void (*onDevice)(const DeviceCall& call) = nullptr;
    /// In place of `onDevice`, for a user's kernel: what the helper process is to run. `onHost` is then only
    /// the reference.
    KernelJob (*inHelper)(const Values& values) = nullptr;
    /// The pixels of `result` that are wrong. Without this function, those whose bits differ from `onHost`'s are.
    std::size_t (*countWrong)(const Image& src, const Values& values, const Image& result) = nullptr;

    /// For Choose, in place of the four above.
    Chosen (*choose)(Samples& samples, const Values& values) = nullptr;

    /// Null if it has none of that name.
    const Parameter* find(std::string_view parameter) const {
        const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
        return found == parameters.end() ? nullptr : &*found;
    }
};

} // namespace umatscope

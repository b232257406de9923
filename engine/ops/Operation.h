#pragma once

#include "engine/image/Image.h"
#include "engine/ops/Parameter.h"

#include <algorithm>
#include <stop_token>

namespace umatscope {

struct DeviceCall;
struct KernelPlan;
class Samples;

/// An operation's place in a chain, which also says what it gives.
enum class Stage : std::uint8_t {
    /// Gives an image of the size that it takes.
    Prepare,
    /// Gives values for the selection, and hands the image on as it is.
    Choose,
    /// Gives the result. Unless it is a kernel of the user's own, it has the parameter `maxval`.
    Select,
    /// Gives a mask for a mask: one channel of 0 and one other value. A user's kernel takes any result.
    Clean,
    /// Gives a table of the mask's objects, and hands the mask on as it is.
    Measure,
};

/// All that an operation's plain version gets.
struct HostCall {
    const Image& src;
    const Values& values;
    std::stop_token stop;
    /// See ops/gaps. Empty if every pixel holds data.
    Image gaps;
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

    /// It works on an image's colours, which are then not made grey.
    bool needsColour = false;
    /// Its result has one channel, however many it takes.
    bool mergesChannels = false;
    /// What its result can span, if that is not what it takes.
    Range (*resultRange)(const Subject& input) = nullptr;
    /// A notice for values that plainly do not suit the data, or nothing.
    std::string (*advise)(const Values& values, const Subject& input) = nullptr;

    /// The plain version: the reference for the kernel, and what runs without a device.
    Image (*onHost)(const HostCall& call) = nullptr;
    /// Compile, set the arguments, run.
    void (*onDevice)(const DeviceCall& call) = nullptr;
    /// In place of `onDevice`, for a user's kernel: what the helper process is to run. `onHost` is then only
    /// the reference, if there is one.
    KernelPlan (*inHelper)(const Values& values, const Subject& input) = nullptr;
    /// The pixels of `result` that are wrong. Without this function, those whose bits differ from `onHost`'s are.
    std::size_t (*countWrong)(const Image& src, const Values& values, const Image& result) = nullptr;

    /// For Choose, in place of the four above.
    Chosen (*choose)(Samples& samples, const Values& values) = nullptr;

    /// Whether it has a place in one of a chain's lists, rather than values in its selection.
    bool isListed() const { return stage == Stage::Prepare || stage == Stage::Clean; }

    bool givesImage() const { return stage != Stage::Choose && stage != Stage::Measure; }
    /// Only a user's own kernel has none.
    bool hasHostVersion() const { return onHost != nullptr || !givesImage(); }

    /// Null if it has none of that name.
    const Parameter* find(std::string_view parameter) const {
        const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
        return found == parameters.end() ? nullptr : &*found;
    }
};

} // namespace umatscope

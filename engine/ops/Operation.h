#pragma once

#include "engine/image/Image.h"
#include "engine/ops/Measurand.h"
#include "engine/ops/Parameter.h"
#include "engine/ops/Table.h"

#include <algorithm>
#include <stop_token>

namespace umatscope {

class DeviceCall;
struct Histogram;
struct Presentation;
class Samples;

/// An operation's place in a chain.
enum class Stage : std::uint8_t { Prepare, Choose, Select, Clean, Measure };

/// One input of an operation, and what it must be.
struct Port {
    enum class From : std::uint8_t {
        StepBefore,
        GreyOfSource,
        NoDataOfSource,
        /// What the step took on the frame or page before. On the first one that is its own input.
        FrameBefore,
    };

    From from = From::StepBefore;
    /// Image stands for any kind.
    DataKind kind = DataKind::Image;
    /// 0 and an empty list stand for any.
    int channels = 0;
    std::vector<Depth> depths;
};

/// What an operation sees in the pixels that hold no data. From the selection on, they are set anew after every step.
enum class NoDataRule : std::uint8_t {
    /// Whatever is there, since each pixel is decided alone or the operation takes the no-data pixels as an input.
    AsTheyAre,
    /// The nearest valid pixel, as if the image ended there. They stay filled after it.
    Filled,
    /// NaN, in an image of f32.
    NotANumber,
    /// The depth's lowest value.
    Lowest,
};

/// All that an operation's plain version gets.
struct HostCall {
    const Image& src;
    const Values& values;
    std::stop_token stop;
    /// The second input. A no-data mask is empty if all pixels are valid.
    Image other;
    /// See Content.
    double maskValue = 0;
    /// For an operation that gives a table.
    Table* table = nullptr;
    Measurand measurand;
    /// For an operation that decides by a measure: that of all objects, before any is dropped.
    Histogram* distribution = nullptr;
};

/// What a Choose operation found.
struct Chosen {
    Values values;
    std::vector<std::string> notices;
    /// Why the samples are too few to choose from. The values then select nothing.
    std::string objection;
};

/// All that there is to know about one operation. recipe/OperationTable.cpp lists them.
struct Operation {
    std::string name;
    std::string title;
    std::string help;
    Stage stage = Stage::Prepare;
    std::vector<Parameter> parameters;
    /// For Choose and Select: the option that asks for this operation by being given.
    std::string trigger;
    /// For Choose: the parameter of the selection that it sets.
    std::string chooses;

    std::vector<Port> takes{Port()};
    /// Without it, the operation gives what it takes.
    Content (*gives)(const Values& values, Content input) = nullptr;
    NoDataRule noData = NoDataRule::AsTheyAre;
    bool (*needsDoubles)(Depth depth) = [](Depth depth) { return depth == Depth::F64; };
    /// Rounds values as they will be used, and throws if they do not suit such an image.
    void (*settle)(Values& values, const Shape& input) = nullptr;
    /// A notice for values that plainly do not suit the data, or nothing.
    std::string (*advise)(const Values& values, const StepInput& input) = nullptr;

    /// Null for an operation that only the engine uses.
    std::shared_ptr<const Presentation> presentation;

    /// Its launch settings are those for which the tuner stores a winner.
    bool takesWinner = false;
    /// Its device function needs nothing of its input on the host, so the steps before it may still be queued. For a
    /// selection, that includes StepCall::chosenOnDevice.
    bool takesQueuedInput = false;
    /// Its device function runs code that can crash or hang. Only a back end may ask, to choose where it runs.
    bool isUntrusted = false;
    /// Stopping it loses more than the run, so a newer request lets it finish.
    bool isCostlyToStop = false;
    /// Every result of its device function is compared with the host version's.
    bool comparesWithHost = false;

    /// The plain version: the reference for the kernel, and what runs without a device.
    Image (*onHost)(const HostCall& call) = nullptr;
    /// Compile, set the arguments, run. For Choose it is optional, and may leave the choice to `choose`.
    void (*onDevice)(const DeviceCall& call) = nullptr;
    /// For an operation that can take the frame before: whether it does with these values. Without this function it
    /// does.
    bool (*looksBack)(const Values& values) = nullptr;
    /// The pixels of `result` that are wrong. Without this function, those whose bits differ from `onHost`'s are.
    std::size_t (*countWrong)(const Image& src, const Values& values, const Image& result) = nullptr;
    /// For Choose, in place of `onHost`.
    Chosen (*choose)(Samples& samples, const Values& values) = nullptr;

    /// Whether a chain can hold any number of it. The others are asked for by options of their own.
    bool isListed() const { return stage == Stage::Prepare || stage == Stage::Clean; }
    bool givesImage() const { return stage != Stage::Choose && stage != Stage::Measure; }
    /// Whether one of its values is OpenCL source text.
    bool takesSource() const { return find(key::kernel) != nullptr; }
    bool hasHostVersion() const { return onHost != nullptr || choose != nullptr; }
    bool measuresObjects() const { return takes.back().from == Port::From::GreyOfSource; }
    bool needsColour() const { return takes.front().channels == 3; }

    /// Null if it has none of that name.
    const Parameter* find(std::string_view parameter) const {
        const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
        return found == parameters.end() ? nullptr : &*found;
    }
};

/// An operation with values.
struct Step {
    const Operation* operation = nullptr;
    Values values;
    /// A step that is switched off keeps its place, and does not run.
    bool isOn = true;
    /// The editor holds this step's kernel. That changes no result, so comparisons leave it out.
    bool isOpen = false;

    /// With the default of every parameter that has no value.
    Values withDefaults(const StepInput& stepInput) const;
    /// It must have all its values.
    Content gives(const Content& input) const {
        return operation->gives != nullptr ? operation->gives(values, input) : input;
    }
    bool looksBack() const {
        return operation->takes.back().from == Port::From::FrameBefore &&
               (operation->looksBack == nullptr || operation->looksBack(values));
    }
    /// As `--before` takes it, such as "blur:2".
    std::string text() const;

    bool operator==(const Step& other) const {
        return operation == other.operation && values == other.values && isOn == other.isOn;
    }
};

/// Why an operation cannot take that, as the end of a sentence about it. Empty if it can.
std::string whyUnfit(const Port& port, const Content& input);
/// Throws Error with that cause, if there is one.
void requireFit(const Operation& operation, const Content& input);

/// The inputs of the operations that work on a mask, for which pixels without data are a border.
std::vector<Port> maskAndNoData();

} // namespace umatscope

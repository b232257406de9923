#pragma once

#include "engine/ocl/DeviceInfo.h"
#include "engine/ops/Domain.h"
#include <span>

namespace umatscope {

struct BufferView;
struct Capture;

/// How a value reaches the kernel, which decides whether changing it can compile.
enum class Role : std::uint8_t { Argument, BuildOption, LaunchSetting, Host };

/// Where the window puts a parameter's control.
enum class Placement : std::uint8_t {
    Main,
    /// Behind the "More" disclosure.
    More,
    /// It is set by other means, such as the method list or a drag on the picture.
    None,
};

/// The type of what flows from one step to the next.
enum class DataKind : std::uint8_t {
    /// Samples in the units of the source.
    Image,
    /// 0, and one other value for the selected pixels.
    Mask,
    /// One value for each class or object.
    Labels,
    /// A row for each object. The mask that was measured flows on.
    Table,
    /// Only the pixels can tell.
    Unknown,
};

/// What a step takes or gives, without its pixels.
struct Content {
    Shape shape;
    /// 0 to 255 on u8, and the data's own range otherwise.
    Range range;
    DataKind kind = DataKind::Image;
    /// What the selected pixels of a mask hold.
    double maskValue = 0;
    /// The samples are differences between the source's, so its offset does not apply to them.
    bool isDifference = false;
    /// For a selection that is no mask, such as "the type is trunc". The text is static.
    std::string_view whyNoMask;
    /// The selected samples are those that a selection has lowered, and not those that it has kept.
    bool isTruncated = false;
    /// What `range` is on the frame before, for a chain that looks back.
    std::optional<Range> earlierRange;
};

/// What defaults and sliders can depend on.
struct StepInput : Content {
    DeviceInfo device;
    /// The launch to replay if the image is one of its buffers, and which buffer that is.
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const BufferView> view;
    /// The colour image whose grey the step takes, and that of the frame before. Both are empty for any other input.
    Image colours;
    Image earlierColours;
};

/// One setting of an operation. Its option, help, control, JSON, CSV column, validation and reuse reason all come
/// from this.
struct Parameter {
    std::string name;
    /// On its control.
    std::string title;
    /// One or more sentences.
    std::string help;
    Role role = Role::Argument;
    Domain domain;

    /// The default, or a function that gives it.
    Value standard;
    Value (*standardFor)(const StepInput&) = nullptr;
    /// The same for a default that follows the values before it in its step.
    Value (*standardGiven)(const Values&, const StepInput&) = nullptr;

    /// The slider's ends and step, or a function that gives its ends in the image's own units.
    Range slider;
    double sliderStep = 0;
    Range (*sliderFor)(const StepInput&) = nullptr;
    /// In place of ends and a step: the values at which the slider stops, in rising order.
    std::span<const int> sliderStops;

    /// Whether it has any effect, given the step's other values. Without this function it always has.
    bool (*appliesTo)(const Values&) = nullptr;

    /// It changes the speed and never the result, so the tuner may choose it.
    bool isTunable = false;
    /// Every step that has it takes one value, which the chain keeps in its selection.
    bool isShared = false;
    /// Its default is rarely changed, and a command leaves it out.
    bool isImplied = false;
    Placement placement = Placement::Main;

    // Each of these three is the name unless it is given.
    std::string optionName;
    /// Where it stands in a run's JSON, such as "local.window".
    std::string jsonName;
    /// As in "only the window changed".
    std::string spokenName;

    const std::string& option() const { return optionName.empty() ? name : optionName; }
    const std::string& jsonPath() const { return jsonName.empty() ? name : jsonName; }
    const std::string& spoken() const { return spokenName.empty() ? name : spokenName; }
    bool applies(const Values& values) const { return appliesTo == nullptr || appliesTo(values); }
    Value defaultFor(const StepInput& stepInput, const Values& others = {}) const {
        return standardGiven != nullptr ? standardGiven(others, stepInput)
               : standardFor != nullptr ? standardFor(stepInput)
                                        : standard;
    }
    bool shapesProgram() const { return role == Role::BuildOption || role == Role::LaunchSetting; }
    bool isInSampleUnits() const { return sliderFor != nullptr; }
};

} // namespace umatscope

#pragma once

#include "engine/Request.h"
#include "gui/model/Document.h"

namespace umatscope {

/// What the user has chosen, by options or by controls. What is left empty follows the image or the device.
struct Recipe {
    ThresholdType type = ThresholdType::Binary;
    std::optional<double> thresh;
    /// Chooses thresh for each image, until the user sets a value.
    const AutoMethod* method = nullptr;
    std::optional<Rect> region;
    /// Whether `local` applies. Its values stay while it does not.
    bool isLocal = false;
    LocalParams local;
    std::optional<double> maxval;
    LaunchChoice launch;
    /// Empty for the built-in kernel.
    std::optional<EditedKernel> kernel;
    /// The file that holds exactly `kernel`'s source, if one does.
    QString kernelFile;
    Channel channel = Channel::Grey;
    int page = 1;
    QString device;

    ThresholdParams paramsFor(const Document& document) const;
    Request requestFor(const Document& document) const;

    bool operator==(const Recipe&) const = default;
};

} // namespace umatscope

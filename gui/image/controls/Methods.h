#pragma once

#include "gui/core/Workbench.h"

namespace umatscope {

/// One way to find the threshold: by hand, by an operation, or by one choice of its trigger.
struct Method {
    const Operation* operation = nullptr;
    /// Its name is empty unless the trigger is a choice.
    Choice choice;

    bool isIn(const Recipe& recipe) const;

    /// Takes the place of the options' method. Returns a sentence for each value that it refuses, and has reset.
    QStringList putInto(Values& values, const StepInput& stepInput) const;
};

/// In the order of the table of operations.
std::vector<Method> allMethods();

/// Switches to a method. Thresh stays where the last one left it, and values that the new one refuses are reset.
void applyMethod(Workbench& workbench, const Method& method, const Values& settings = {});

/// Values that let a local method show what it can do on the open image, where the user has set none.
Values sensibleSettings(const Workbench& workbench, const Method& method);

/// What a method makes of the open image.
struct Trial {
    /// Nothing for a local method.
    std::optional<double> thresh;
    /// It has no pixels if the method has no answer.
    Frame thumbnail;
    /// Against the truth, if there is one.
    std::optional<Score> score;
};

/// Runs a method beside the window's own runs, and draws the part of the image that is in view. Once `stop` is
/// requested, nothing runs and `onTrial` is not called.
void tryMethod(Workbench& workbench, const Method& method, QSize thumbnailSize, const std::stop_token& stop,
               const std::function<void(const Trial&)>& onTrial);

} // namespace umatscope

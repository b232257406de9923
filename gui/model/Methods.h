#pragma once

#include "gui/model/Workbench.h"

namespace umatscope {

/// One way to find the threshold: by hand, or by one choice of an operation's trigger.
struct Method {
    const Operation* operation = nullptr;
    /// Its name is empty for the manual one.
    Choice choice;

    bool isIn(const Chain& chain) const;

    /// Takes the place of the chain's method.
    void putInto(Chain& chain) const;
};

/// In the order of the table of operations.
std::vector<Method> allMethods();

/// Switches to a method. Thresh stays where the last one left it, and values that the new one refuses are reset.
void applyMethod(Workbench& workbench, const Method& method);

/// What an automatic method makes of the open image.
struct Trial {
    /// Nothing if the method has no answer.
    std::optional<double> thresh;
    Frame thumbnail;
};

/// Runs a method beside the window's own runs. `onTrial` is called unless `receiver` is gone by then.
void tryMethod(Workbench& workbench, const Method& method, QSize thumbnailSize, QObject* receiver,
               const std::function<void(const Trial&)>& onTrial);

} // namespace umatscope

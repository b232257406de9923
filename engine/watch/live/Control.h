#pragma once

#include "engine/watch/live/CallNote.h"

namespace umatscope {

/// An argument of a watched call that the user can change.
struct Control {
    std::string argument;
    /// It is empty for a call of cv2.
    std::string kernel;
    /// The program's own value: one number, or those of a tuple or a vector.
    std::vector<double> own;
    /// The value that the latest call had.
    std::vector<double> now;
    /// Such as "H", "S" and "V". One name for several numbers moves them together.
    std::vector<std::string> parts;
    /// For each part.
    std::vector<Range> sliders;
    double step = 1;
    bool isWhole = false;
    /// What can be typed.
    Range limits;
    /// If there are any, the names of the constants that it takes. The next two are among them.
    std::vector<std::string> choices;
    std::string ownChoice;
    std::string choiceNow;
    /// Among the arguments of a script's call, or -1.
    int position = -1;
    /// Why the call did not get the user's value.
    std::string problem;

    bool operator==(const Control&) const = default;
};

/// Throws Error if the note's description of them is damaged.
std::vector<Control> controlsOf(const CallNote& note);

/// Whether a kernel's argument of that name says where the pixels lie, so that another value would lead it astray.
bool namesLayout(std::string_view argument);

} // namespace umatscope

#pragma once

#include "engine/ops/Values.h"

#include <limits>
#include <vector>

namespace umatscope {

// The kinds of value that a parameter can take, each with its valid range.

struct Numbers {
    static constexpr double finite = std::numeric_limits<double>::max();
    static constexpr double infinite = std::numeric_limits<double>::infinity();

    Range range{-finite, finite};
    /// If it is not 0, only every step-th whole number from the lowest.
    int step = 0;
    bool excludesLowest = false;
    /// If there are any, only these.
    std::vector<int> among;
};

struct Choice {
    std::string name;
    std::string title;
    std::string help;
    /// Other spellings, in lower case and with hyphens for underscores.
    std::vector<std::string> aliases;
};

struct Choices {
    std::vector<Choice> all;
    /// Such as "a method", to introduce the list.
    std::string_view noun;

    /// -1 if there is none of that name.
    int indexOf(std::string_view name) const;
};

struct Sizes {};
struct Regions {};
struct Texts {
    /// Without it, any text will do.
    bool (*isValid)(std::string_view text) = nullptr;
    /// Such as "NAME,...", and what holds for that.
    std::string_view form = "TEXT";
    std::string rule = "some text";
    /// What checks try in turn. An empty one leaves the value out.
    std::vector<std::string> samples{"-D UNUSED=1"};
    /// Its option may repeat, which joins the texts with commas.
    bool isList = false;
};
/// Parsing gives the path alone. Whoever parses also reads the text.
struct SourceFiles {};

/// NAME=VALUE, with commas between several.
struct Assignments {};

/// NAME=FILE, with commas between several. As with SourceFiles, whoever parses also reads the pixels.
struct ImageFiles {};

/// A lower and an upper bound.
struct Interval {
    std::string title;
    Numbers bounds;
    /// The lower bound may lie above the upper one, for values that form a circle.
    bool wraps = false;
};

/// Both bounds of each interval, with commas between them all.
struct Intervals {
    std::vector<Interval> all;
    /// Such as "LOW,HIGH", and what holds for those.
    std::string_view form;
    std::string_view rule;
};

/// What only a Choose operation can set, so that there is no option for it.
struct ChosenNumbers {};

using Domain = std::variant<Numbers, Choices, Sizes, Regions, Texts, SourceFiles, Assignments, ImageFiles, Intervals,
                            ChosenNumbers>;

bool accepts(const Domain& domain, const Value& value);

/// Reads an option's text, in any locale. The result is not set unless the domain accepts it.
Value parseValue(const Domain& domain, std::string_view text);

/// Completes "it takes ...", as "an odd number from 3 to 65535" does.
std::string expectation(const Domain& domain);

} // namespace umatscope

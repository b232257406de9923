#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

namespace key {
inline constexpr Key<std::string> keepRule{"rule"};
} // namespace key

/// The objects to keep. A bound that is left out is infinite.
struct KeepRule {
    std::string column;
    Range bounds{-Numbers::infinite, Numbers::infinite};

    /// From COLUMN=LOW..HIGH.
    static std::optional<KeepRule> parse(std::string_view text);
    /// Of a step that may lack its value. Nothing if it is another operation's.
    static std::optional<KeepRule> of(const Step& step);
    std::string text() const;
};

Operation keepOperation();

} // namespace umatscope

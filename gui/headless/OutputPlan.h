#pragma once

#include "engine/base/Files.h"
#include "engine/image/Depth.h"

#include "engine/files/SavedPage.h"
#include <map>
#include <set>
#include <vector>

namespace umatscope {

struct Options;

/// Throws if a file that the options write is one that they read, or another that they write.
void requireSeparateFiles(const Options& options);

/// Names the results of `umatscope run`, so that none lands on an input or on another result.
class OutputPlan {
public:
    /// `output` is a folder if there are several inputs, if it is one already or if it ends in a slash.
    /// Throws if that folder cannot be made, or if a single output is the input.
    explicit OutputPlan(const Options& options);

    /// Empty if nothing is to be saved. In a folder it is the input's name, numbered from 2 where that is taken.
    Path claim(const Path& input, const SavedPage& page, bool isStack);
    /// A notice if writing there replaces a file. Throws if the options forbid that.
    std::optional<std::string> replacing(const Path& path) const;

private:
    const Options& m_options;
    Path m_output;
    bool m_isFolder = false;
    std::set<Path> m_taken;
    /// For each plain name, the last number that was tried.
    std::map<Path, int> m_numbers;
};

} // namespace umatscope

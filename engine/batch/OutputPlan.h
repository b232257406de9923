#pragma once

#include "engine/batch/BatchOrder.h"
#include "engine/files/FilePlan.h"
#include "engine/files/SavedPage.h"

namespace umatscope {

/// Checks all files that `run` or `code` is to write, and names the results in a folder.
class OutputPlan {
public:
    /// A product's path is a folder if there are several inputs, if it is one already or if it ends in a slash. That
    /// folder is made once the plan has been found sound. Throws if it is not.
    explicit OutputPlan(const BatchOrder& order);

    /// In a folder it is the input's name, numbered from 2 where that is taken.
    Path claim(Product product, const Path& input, const SavedPage& page, bool isStack, bool isFootage = false);
    /// Whether writing there replaces a file. Throws if the order forbids that.
    bool replaces(const Path& path) const;

private:
    void plan(Product product);

    const BatchOrder& m_order;
    FilePlan m_plan;
    std::vector<Product> m_inFolders;
    /// For each plain name, the last number that was tried.
    std::map<Path, int> m_numbers;
};

} // namespace umatscope

#pragma once

#include "engine/userkernel/source/SourceText.h"

#include <set>

namespace umatscope {

/// A source taken apart as the preprocessor would, with every character left in its place.
class BareSource {
public:
    explicit BareSource(std::string_view source);

    /// The source with spaces for comments and the insides of strings.
    const std::string& blanked() const { return m_blanked; }
    bool hasConditions() const;
    /// A program of the directives alone, with a kernel for each branch of a condition. Only the compiler can tell
    /// which branches count, and the kernels that it builds are its answer.
    std::string branchProgram() const;

    /// The source with spaces for comments, the insides of strings, directives, and the branches whose kernels are not
    /// among `built`.
    std::string code(const std::vector<std::string>& built) const;

private:
    struct Directive {
        std::size_t start = 0;
        std::size_t end = 0;
        std::string word;

        bool startsBranch() const { return word.starts_with("if") || word.starts_with("el"); }
    };

    std::string m_source;
    std::string m_blanked;
    std::vector<Directive> m_directives;
};

} // namespace umatscope

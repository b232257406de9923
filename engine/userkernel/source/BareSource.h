#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

/// The directives of a source, with every character left in its place.
class BareSource {
public:
    struct Directive {
        std::size_t start = 0;
        std::size_t end = 0;
        std::string word;
        /// The word after that, which names the macro of a #define.
        std::string subject;

        bool startsBranch() const { return word.starts_with("if") || word.starts_with("el"); }
    };

    explicit BareSource(std::string_view source);

    const std::vector<Directive>& directives() const { return m_directives; }
    bool hasConditions() const;
    /// A program of the directives alone, with a kernel for each branch of a condition. Only the compiler can tell
    /// which branches count, and the kernels that it builds are its answer.
    std::string branchProgram() const;
    /// The source with spaces for its conditions, and for the branches whose kernels are not among `built`.
    std::string resolved(const std::vector<std::string>& built) const;
    /// The lines of those branches, from 1.
    std::vector<int> skippedLines(const std::vector<std::string>& built) const;
    /// Where the code of a line starts. It is npos for a line of nothing but comments and directives.
    std::size_t startOfCode(int line) const;

private:
    using Stretch = std::pair<std::size_t, std::size_t>;

    std::vector<Stretch> skipped(const std::vector<std::string>& built) const;

    std::string m_source;
    /// With spaces for comments and the insides of strings.
    std::string m_blanked;
    std::vector<Directive> m_directives;
};

} // namespace umatscope

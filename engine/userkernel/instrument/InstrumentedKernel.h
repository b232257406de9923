#pragma once

#include "engine/userkernel/helper/HelpedStep.h"
#include "engine/userkernel/instrument/InstrumentLog.h"
#include "engine/userkernel/instrument/Rewriter.h"

namespace umatscope {

/// In the helper process: a copy of the job's kernel that watches itself, and its log on the device.
class InstrumentedKernel {
public:
    /// Gives the launch with all its memory as it is before the kernel runs.
    using Stage = std::function<StagedLaunch()>;

    /// Reads the source, and the job's probe if it has one. Throws Error.
    InstrumentedKernel(const HelpedRun& run, Stage stage);

    syntax::Syntax& syntax() { return *m_syntax; }
    /// The lexemes of the probe's expression. Empty if its line holds no code.
    const std::vector<Lexeme>& asked() const { return m_asked; }
    /// The lines that the preprocessor has left out.
    const std::vector<int>& skippedLines() const { return m_skippedLines; }
    const StagedLaunch& staged() const { return m_staged; }
    /// The work-items along each axis, and in all.
    const NdRange::Sizes& sizes() const { return m_sizes; }
    std::uint64_t items() const { return m_sizes[0] * m_sizes[1] * m_sizes[2]; }

    /// It fills in the order's entry and attributes. Throws Error with the cause if the copy does not build.
    void build(Rewriter::Order order);
    const Rewritten& rewritten() const { return m_rewritten; }
    /// The share of shared memory in which races and unset values are looked for.
    double watchedShare() const;
    /// Whether every group votes on the conditions of its barriers.
    bool votesEverywhere() const { return !m_rewritten.hasVotes || m_head.groups <= m_head.votingGroups; }

    /// `followed`, `filling` and `replacesNan` come from `settings`.
    void launch(const LogHead& settings = {});
    const LogHead& head() const { return m_head; }
    /// From the log of the last launch.
    template <class Entry>
    std::vector<Entry> read(std::uint64_t at, std::size_t count) const {
        std::vector<Entry> entries(count);
        readBytes(at, std::as_writable_bytes(std::span(entries)));
        return entries;
    }
    /// Null for an argument that is no buffer.
    const Extent* extentOf(std::size_t argument) const;
    /// Changes with whatever the last launch has written.
    std::uint64_t resultHash() const;

private:
    void readSource();
    void describeArguments();
    void layOutSearch(Program& program);
    std::uint64_t reserve(std::uint64_t bytes);
    void readBytes(std::uint64_t at, std::span<std::byte> bytes) const;

    const HelpedRun& m_run;
    Stage m_stage;
    StagedLaunch m_staged;
    bool m_isFresh = true;
    NdRange::Sizes m_sizes{};
    std::optional<syntax::Syntax> m_syntax;
    std::vector<std::string> m_pragmas;
    std::vector<Lexeme> m_asked;
    std::vector<int> m_skippedLines;
    Rewritten m_rewritten;
    std::shared_ptr<Program> m_program;
    LogHead m_head;
    std::vector<LogArgument> m_arguments;
    std::uint64_t m_words = 0;
    double m_globalShare = 1;
    cl::Buffer m_log;
};

} // namespace umatscope

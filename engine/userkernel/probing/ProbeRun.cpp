#include "engine/userkernel/probing/ProbeRun.h"

#include "engine/base/Text.h"
#include "engine/ocl/Status.h"
#include "engine/userkernel/probing/LineNotes.h"
#include "engine/userkernel/source/BareSource.h"
#include "engine/userkernel/source/BuildLog.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

class Prober {
public:
    Prober(HelpedStep& step, const HelpedRun& run)
        : m_step(step), m_run(run), m_order(run.job.probe), m_staged(step.stage(run)), m_outline(codeOf(run)) {}

    ProbeAnswer followItem() {
        ProbeAnswer answer;
        for (const bool entersFunctions : {true, false}) {
            const Instrumented source(m_run.job.plan.source, m_outline, m_staged.entry(), m_order, entersFunctions);
            if (const std::shared_ptr<Program> program = buildWhatBuilds(source, answer.leftOut)) {
                std::vector<std::uint64_t> log(probelog::headWords + source.sites().size() * probelog::slotWords);
                std::ranges::copy(m_order.item, log.begin());
                launch(*program, log);
                answer.notes = lineNotesOf(source.sites(), std::span(log).subspan(probelog::headWords));
                return answer;
            }
            answer.leftOut = {"The functions that the kernel calls cannot be probed: " + m_cause + '.'};
        }
        throw Error("the kernel cannot be probed: " + m_cause);
    }

    ProbeAnswer drawExpression() {
        const std::shared_ptr<Program> program = buildForExpression();
        const NdRange& range = m_staged.range();
        const NdRange::Sizes items{range.global[0], std::max<std::uint64_t>(1, range.global[1]),
                                   std::max<std::uint64_t>(1, range.global[2])};
        // Only a launch tells how many lanes the expression has.
        for (ProbeAnswer answer{.size = {items[0], items[1] * items[2]}};;) {
            const std::size_t bytes = sizeof(float) * answer.lanes * answer.size.x * answer.size.y;
            if (bytes > mostBytes)
                refuse(fmt::format("its values would have {}, and may have {}", byteText(bytes), byteText(mostBytes)));
            std::vector<std::uint64_t> log{range.offset[0], range.offset[1], range.offset[2], items[0],
                                           items[1],        items[2],        answer.lanes,    0};
            log.resize(probelog::headWords + bytes / sizeof(std::uint64_t) + 1, UINT64_MAX);
            launch(*program, log);
            const std::uint64_t lanes = log[probelog::headWords - 1];
            if (lanes > probelog::mostLanes)
                refuse("it is a pointer or an array. Probe one of its elements");
            if (lanes <= answer.lanes) {
                answer.values.assign(reinterpret_cast<const char*>(&log[probelog::headWords]), bytes);
                return answer;
            }
            answer.lanes = lanes;
        }
    }

private:
    static constexpr std::size_t mostBytes = std::size_t{1} << 30;

    static std::string codeOf(const HelpedRun& run) {
        const BareSource bare(run.job.plan.source);
        return bare.code(bare.hasConditions()
                             ? run.buildAside(bare.branchProgram(), quiet(run.job.plan.options))->kernelNames()
                             : std::vector<std::string>());
    }

    static BuildOptions quiet(BuildOptions options) {
        std::erase(options, "-Werror");
        options.emplace_back("-w");
        return options;
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw Error(fmt::format("cannot probe {} on line {}: {}", m_order.expression, m_order.line, cause));
    }

    /// Null if it does not build, with the compiler's errors in `errors`.
    std::shared_ptr<Program> build(const std::string& text, std::vector<BuildProblem>& errors) {
        BuildOptions options = quiet(m_run.job.plan.options);
        options.push_back(m_order.isOfOneItem() ? fmt::format("-D UMAT_KEPT={}", probelog::keptValues)
                                                : "-D UMAT_PICTURE");
        try {
            return m_run.buildAside(text, options);
        } catch (const Error& error) {
            errors = parseBuildLog(error.details().buildLog);
            std::erase_if(errors, [](const BuildProblem& problem) { return !problem.isError; });
            m_cause = errors.empty() ? error.what() : errors.front().message;
            if (m_cause.find("umat_note") != std::string::npos)
                m_cause = "it is no number and no vector";
            return nullptr;
        }
    }

    /// Only the compiler knows which values are numbers. It stops at its twentieth error, so this can take some rounds.
    std::shared_ptr<Program> buildWhatBuilds(const Instrumented& source, std::vector<std::string>& leftOut) {
        std::set<std::size_t> dropped;
        for (std::size_t before = SIZE_MAX; std::exchange(before, dropped.size()) != dropped.size();) {
            std::vector<BuildProblem> errors;
            const std::string text = source.text([&](std::size_t site) { return !dropped.contains(site); });
            if (std::shared_ptr<Program> program = build(text, errors))
                return program;
            for (const BuildProblem& error : errors) {
                if (const std::optional<std::size_t> site = source.siteOn(error.line, text);
                    site && dropped.insert(*site).second)
                    leftOut.push_back(fmt::format("Line {}: {} cannot be shown, since it is no number and no vector.",
                                                  source.sites()[*site].line, source.sites()[*site].label));
            }
        }
        return nullptr;
    }

    /// A name can be out of scope at the end of its line, so the places before are tried too.
    std::shared_ptr<Program> buildForExpression() {
        const Outline asked(BareSource(m_order.expression).code({}));
        for (std::size_t token = 0; !asked.word(token).empty(); ++token) {
            const std::string_view word = asked.word(token);
            if (asked.changesValue(token) || word == ";" || word == "{" || word.starts_with("atom") ||
                word.starts_with("vstore") || word.starts_with("write_image"))
                refuse("a probe may not change anything");
        }
        std::string cause;
        for (const bool entersFunctions : {false, true}) {
            const Instrumented source(m_run.job.plan.source, m_outline, m_staged.entry(), m_order, entersFunctions);
            for (std::size_t site = source.sites().size(); site-- > 0;) {
                std::vector<BuildProblem> errors;
                if (std::shared_ptr<Program> program =
                        build(source.text([site](std::size_t each) { return each == site; }), errors))
                    return program;
                cause = m_cause;
            }
            if (!cause.empty())
                break;
        }
        refuse(cause.empty() ? "no statement of the kernel or its functions stands there. Lines of a macro have to be "
                               "probed where it is used"
                             : cause);
    }

    void launch(Program& program, std::vector<std::uint64_t>& log) {
        const std::size_t bytes = log.size() * sizeof(std::uint64_t);
        const cl::Buffer buffer = allocateBuffer(m_run.device, bytes);
        check(m_run.device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, log.data()), "upload a probe's log");
        m_step.reset();
        m_run.launch([&] { return m_staged.runWith(program, buffer); });
        check(m_run.device.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, log.data()), "download a probe's log");
    }

    HelpedStep& m_step;
    const HelpedRun& m_run;
    const ProbeOrder& m_order;
    StagedLaunch m_staged;
    Outline m_outline;
    /// Why the last build failed.
    std::string m_cause;
};

} // namespace

ProbeAnswer runProbe(HelpedStep& step, const HelpedRun& run) {
    Prober prober(step, run);
    return run.job.probe.isOfOneItem() ? prober.followItem() : prober.drawExpression();
}

} // namespace umatscope

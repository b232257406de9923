#include "engine/userkernel/instrument/InstrumentedKernel.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/Status.h"
#include "engine/userkernel/source/BareSource.h"
#include "engine/userkernel/source/BuildLog.h"
#include "engine/userkernel/source/Signature.h"

#include <fmt/format.h>

#include <xxhash.h>

namespace umatscope {
namespace {

/// Each watched byte takes two cells, so these limits keep the log under 300 MiB.
constexpr std::uint64_t cellBytes = 16;
constexpr std::uint64_t mostWatchedGlobal = 8 << 20;
constexpr std::uint64_t mostWatchedLocal = 4 << 20;
constexpr std::uint64_t mostVotingGroups = 1 << 17;
constexpr std::uint64_t mostSampleBytes = 32 << 20;

BuildOptions withoutWarnings(BuildOptions options) {
    std::erase(options, "-Werror");
    options.emplace_back("-w");
    return options;
}

std::uint64_t flagsOf(const SamplerMode& mode) {
    return (mode.filter == CL_FILTER_LINEAR ? LogArgument::linear : 0) |
           (mode.isNormalised != 0 ? LogArgument::normalised : 0) |
           (mode.addressing == CL_ADDRESS_NONE ? LogArgument::noBorder : 0);
}

/// The compiler says which of those names are its macros, by the kernels that it builds. Only a version keeps its
/// value.
BuildOptions driverDefines(const std::set<std::string>& names, const HelpedRun& run) {
    std::string program =
        "#define UMAT_JOIN(a, b) a##b\n#define UMAT_NAME(a, b) UMAT_JOIN(a, b)\n__kernel void umat_always(int a) {}\n";
    for (const std::string& name : names)
        program += fmt::format("#ifdef {0}\n__kernel void UMAT_NAME(umat_{0}_is_, {1})(int a) {{}}\n#endif\n", name,
                               name.find("VERSION") != std::string::npos && name != "__VERSION__" ? name : "1");
    BuildOptions defines;
    for (const std::string& kernel : run.buildAside(program, withoutWarnings(run.job.plan.options))->kernelNames()) {
        if (const std::size_t mark = kernel.rfind("_is_"); mark != std::string::npos)
            defines.push_back(fmt::format("-D {}={}", kernel.substr(5, mark - 5), kernel.substr(mark + 4)));
    }
    return defines;
}

/// Each answer of the compiler can open a branch of an included file that asks for further names.
Preprocessed expand(const std::string& text, const HelpedRun& run) {
    BuildOptions options = run.job.plan.options;
    std::set<std::string> ofDriver;
    for (std::set<std::string> asked;;) {
        Preprocessed expanded(text, options, ofDriver);
        std::erase_if(expanded.undefinedNames, [&](const std::string& name) { return !asked.insert(name).second; });
        const BuildOptions defines =
            expanded.undefinedNames.empty() ? BuildOptions() : driverDefines(expanded.undefinedNames, run);
        if (defines.empty())
            return expanded;
        for (const std::string& define : defines)
            ofDriver.emplace(Define::of(options.emplace_back(define)).name);
    }
}

/// Takes what stands between two marks out of the lexemes, wherever a macro has repeated it.
std::vector<Lexeme> cutOut(std::vector<Lexeme>& lexemes, std::string_view mark) {
    std::vector<Lexeme> inside;
    std::size_t marks = 0;
    std::erase_if(lexemes, [&](const Lexeme& each) {
        marks += each.text == mark ? 1 : 0;
        if (marks == 1 && each.text != mark)
            inside.push_back(each);
        return each.text == mark || marks % 2 == 1;
    });
    return inside;
}

} // namespace

InstrumentedKernel::InstrumentedKernel(const HelpedRun& run, Stage stage)
    : m_run(run), m_stage(std::move(stage)), m_staged(m_stage()) {
    const NdRange& range = m_staged.range();
    for (std::size_t axis = 0; axis < m_sizes.size(); ++axis)
        m_sizes.at(axis) = axis < range.dimensions
                               ? roundUp(range.global.at(axis), std::max<std::uint64_t>(1, range.local.at(axis)))
                               : 1;
    if (constexpr std::uint64_t mostItems = (1U << 28U) - 2; items() > mostItems)
        throw Error(fmt::format("the launch has {} work-items, and at most {} can be watched", items(), mostItems));
    readSource();
}

void InstrumentedKernel::readSource() {
    constexpr std::string_view mark = "umat_asked";
    const KernelPlan& plan = m_run.job.plan;
    std::string text = plan.source;
    if (const BareSource bare(text); bare.hasConditions()) {
        const std::vector<std::string> built =
            m_run.buildAside(bare.branchProgram(), withoutWarnings(plan.options))->kernelNames();
        text = bare.resolved(built);
        m_skippedLines = bare.skippedLines(built);
    }
    const ProbeOrder& probe = m_run.job.probe;
    if (const std::size_t start = probe.isOfOneItem() ? std::string::npos : BareSource(text).startOfCode(probe.line);
        start != std::string::npos)
        text.insert(start, fmt::format("{0} ({1}) {0} ", mark, probe.expression));
    Preprocessed expanded = expand(text, m_run);
    if (!expanded.failure.empty())
        throw Error("its macros cannot be expanded: " + expanded.failure);
    m_asked = cutOut(expanded.lexemes, mark);
    for (const std::string& pragma : expanded.pragmas) {
        if (trimmed(pragma).starts_with("pack"))
            throw Error("it has a #pragma pack, which a copy would lose");
        if (trimmed(pragma).starts_with("OPENCL") && pragma.find("disable") == std::string::npos)
            m_pragmas.push_back("#pragma " + pragma + '\n');
    }
    const auto hasOption = [&](std::string_view start) {
        return std::ranges::any_of(plan.options, [&](const std::string& option) { return option.starts_with(start); });
    };
    m_syntax.emplace(std::move(expanded.lexemes),
                     syntax::Dialect{m_run.device.info().hasFp64 && !hasOption("-cl-single-precision-constant"),
                                     hasOption("-cl-std=CL2") || hasOption("-cl-std=CL3")});
}

void InstrumentedKernel::build(Rewriter::Order order) {
    const NdRange& range = m_staged.range();
    const auto side = [&](std::size_t axis) { return std::max<std::uint64_t>(1, range.local.at(axis)); };
    order.entry = m_staged.entry();
    // The copy takes more registers, and a GPU's compiler has to know that a large group must still fit.
    if (side(0) * side(1) * side(2) > 256)
        order.attributes = fmt::format("__attribute__((reqd_work_group_size({}, {}, {}))) ", side(0), side(1), side(2));
    m_rewritten = Rewriter(*m_syntax, order).rewritten();
    BuildOptions options = withoutWarnings(m_run.job.plan.options);
    std::erase_if(options, [](const std::string& option) {
        return option.starts_with("-D") || option.starts_with("-I") ||
               isAmong(option, {"-cl-std=CL1.0", "-cl-std=CL1.1"});
    });

    try {
        m_program = m_run.buildAside(join(m_pragmas, "") + m_rewritten.text, options);
    } catch (const Error& error) {
        const std::vector<BuildProblem> problems = parseBuildLog(error.details().buildLog);
        const auto first = std::ranges::find_if(problems, &BuildProblem::isError);
        throw Error(first != problems.end() ? first->message : error.what());
    }

    m_head = {.siteCount = m_rewritten.sites.size()};
    m_words = divideUp(sizeof(LogHead), sizeof(std::uint64_t));
    describeArguments();
    m_head.reportsAt = reserve(m_head.siteCount * faultCount * sizeof(LogReport));
    const std::uint64_t slotBytes = std::max<std::uint64_t>(1, m_head.siteCount) * sizeof(LogSlot);
    if (order.aim == Aim::Mistakes) {
        layOutSearch(*m_program);
        if (order.sumsRows && m_run.job.kind == HelperJob::Kind::SearchTrial) {
            m_head.summedItems = std::min(items(), 2 * mostSampleBytes / slotBytes);
            m_head.rowSumsAt = reserve(m_head.summedItems * m_head.siteCount * sizeof(LogRowSum));
        }
    } else if (order.aim == Aim::Cost) {
        m_head.sampledWarps = std::clamp<std::uint64_t>(mostSampleBytes / slotBytes / warpItems, 8, 1024);
        m_head.slotsAt = reserve(m_head.sampledWarps * warpItems * slotBytes);
    } else {
        m_head.slotsAt = reserve(slotBytes);
        m_head.valuesAt =
            reserve(m_rewritten.valueWords * sizeof(std::uint64_t) + items() * m_rewritten.lanes * sizeof(float));
    }
    if (m_rewritten.hasVotes) {
        m_head.votingGroups = std::min(mostVotingGroups, items() / (side(0) * side(1) * side(2)));
        m_head.votesAt = reserve(m_head.votingGroups * votesOfGroup * sizeof(std::uint32_t));
    }
    m_log = allocateBuffer(m_run.device, m_words * sizeof(std::uint64_t));
}

std::uint64_t InstrumentedKernel::reserve(std::uint64_t bytes) {
    const std::uint64_t at = m_words;
    m_words = roundUp(at + divideUp(bytes, sizeof(std::uint64_t)), 16);
    return at;
}

const Extent* InstrumentedKernel::extentOf(std::size_t argument) const {
    const std::vector<Capture::Passed>& passed = m_staged.passed();
    return argument < passed.size() && passed[argument].kind == Capture::Passed::Kind::Memory
               ? &m_run.job.extents.at(passed[argument].number)
               : nullptr;
}

void InstrumentedKernel::describeArguments() {
    m_arguments.clear();
    for (const Capture::Passed& passed : m_staged.passed()) {
        const Extent* extent = extentOf(m_arguments.size());
        LogArgument& argument = m_arguments.emplace_back();
        if (passed.kind == Capture::Passed::Kind::Local)
            argument.bytes = passed.number;
        else if (passed.kind == Capture::Passed::Kind::Sampler)
            argument.flags = flagsOf(passed.samplerMode());
        if (extent == nullptr)
            continue;
        const std::uint64_t pixelBytes = m_staged.memory(passed.number).pixelBytes();
        argument = {.offset = extent->offset,
                    .bytes = extent->bytes,
                    .step = extent->step > 1 ? extent->step | ((std::uint64_t{1} << 32U) / extent->step) << 32U : 0,
                    .rowBytes = pixelBytes > 0 ? pixelBytes : extent->rowBytes,
                    .flags = (extent->isReadOnly ? LogArgument::readOnly : 0) |
                             (extent->startsUnset ? LogArgument::startsUnset : 0)};
    }
    m_head.argumentCount = m_arguments.size();
    m_head.argumentsAt = reserve(m_arguments.size() * sizeof(LogArgument));
}

void InstrumentedKernel::layOutSearch(Program& program) {
    m_head.marksAt = reserve(items());
    if (m_run.device.handle().getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_int64_base_atomics") == std::string::npos) {
        m_globalShare = 0;
        return;
    }
    // Two arguments that name one buffer share its cells.
    std::map<std::size_t, std::vector<LogArgument*>> written;
    std::uint64_t writtenBytes = 0;
    m_head.localBytes = limitsOf(program, m_staged.entry()).localBytes;
    for (std::size_t index = 0; index < m_arguments.size(); ++index) {
        const Capture::Passed& passed = m_staged.passed()[index];
        m_head.localBytes += passed.kind == Capture::Passed::Kind::Local ? passed.number : 0;
        if (const Extent* extent = extentOf(index);
            extent != nullptr && extent->isWritten && m_staged.memory(passed.number).pixelBytes() == 0) {
            writtenBytes += written.contains(passed.number) ? 0 : extent->bytes;
            written[passed.number].push_back(&m_arguments[index]);
        }
    }
    // Small buffers, such as a histogram, are watched whole.
    const std::uint64_t mostOfOne =
        writtenBytes <= mostWatchedGlobal ? mostWatchedGlobal : mostWatchedGlobal / written.size();
    for (const auto& [buffer, arguments] : written) {
        const std::uint64_t bytes = std::min(arguments.front()->bytes, mostOfOne);
        const std::uint64_t at = reserve(bytes * cellBytes);
        m_globalShare =
            std::min(m_globalShare, static_cast<double>(bytes) / static_cast<double>(arguments.front()->bytes));
        for (LogArgument* argument : arguments)
            std::tie(argument->cellsAt, argument->watchedBytes) = std::pair(at, bytes);
    }
    const NdRange::Sizes& local = m_staged.range().local;
    const std::uint64_t groups = items() / std::max<std::uint64_t>(1, local[0] * std::max<std::uint64_t>(1, local[1]));
    m_head.watchedGroups = m_head.localBytes == 0 ? 0 : std::min(groups, mostWatchedLocal / m_head.localBytes);
    m_head.localCellsAt = reserve(m_head.watchedGroups * m_head.localBytes * cellBytes);
}

double InstrumentedKernel::watchedShare() const {
    const bool usesLocal = std::ranges::count(m_rewritten.sites, syntax::Space::Local, &Site::space) > 0;
    return std::min(m_globalShare, usesLocal ? static_cast<double>(m_head.watchedGroups) /
                                                   static_cast<double>(std::max<std::uint64_t>(1, m_head.groups))
                                             : 1);
}

void InstrumentedKernel::launch(const LogHead& settings) {
    if (!std::exchange(m_isFresh, false))
        m_staged = m_stage();
    std::tie(m_head.followed, m_head.filling, m_head.replacesNan) =
        std::tie(settings.followed, settings.filling, settings.replacesNan);
    const cl::CommandQueue& queue = m_run.device.queue();
    constexpr std::size_t word = sizeof(std::uint64_t);
    check(queue.enqueueFillBuffer(m_log, cl_ulong2{}, 0, m_words * word), "clear the log of a kernel");
    check(queue.enqueueWriteBuffer(m_log, CL_TRUE, 0, sizeof(m_head), &m_head), "upload the log of a kernel");
    if (!m_arguments.empty())
        check(queue.enqueueWriteBuffer(m_log, CL_TRUE, m_head.argumentsAt * word,
                                       m_arguments.size() * sizeof(LogArgument), m_arguments.data()),
              "upload the log of a kernel");
    // The neighbours whose accesses a profile compares have to be those of the real launch.
    const NdRange range = m_head.sampledWarps > 0
                              ? m_staged.range()
                              : inSmallGroups(m_staged.range(), m_run.device.info(), m_run.job.plan.source);
    m_run.launch([&] { return m_staged.runWith(*m_program, m_log, range); });
    m_head.groups = read<LogHead>(0, 1).front().groups;
}

void InstrumentedKernel::readBytes(std::uint64_t at, std::span<std::byte> bytes) const {
    if (!bytes.empty())
        check(m_run.device.queue().enqueueReadBuffer(m_log, CL_TRUE, at * sizeof(std::uint64_t), bytes.size(),
                                                     bytes.data()),
              "download the log of a kernel");
}

std::uint64_t InstrumentedKernel::resultHash() const {
    std::uint64_t hash = 0;
    for (std::size_t buffer = 0; buffer < m_run.job.extents.size(); ++buffer) {
        const std::string bytes = m_run.job.extents[buffer].isReadOnly ? "" : m_staged.memory(buffer).read();
        hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
    }
    return hash;
}

} // namespace umatscope

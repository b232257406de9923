#include "engine/userkernel/probing/ProbeRun.h"

#include "engine/base/Text.h"
#include "engine/userkernel/checking/SearchRun.h"
#include "engine/userkernel/probing/LineNotes.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

ProbeAnswer followItem(InstrumentedKernel& kernel, const WorkItem& item) {
    kernel.build({Aim::Item});
    kernel.launch({.followed = indexOfItem(item, kernel.sizes(), kernel.staged().range().offset) + 1});
    const Rewritten& copy = kernel.rewritten();
    return {.notes =
                lineNotesOf(copy.sites, kernel.read<LogSlot>(kernel.head().slotsAt, copy.sites.size()),
                            kernel.read<std::uint64_t>(kernel.head().valuesAt, copy.valueWords), sightingsOf(kernel)),
            .leftOut = copy.unfollowed};
}

/// Why an expression cannot be taken, or empty.
// NOLINTNEXTLINE(misc-no-recursion)
std::string objectionTo(const syntax::Syntax& syntax, const syntax::Node& node) {
    using Kind = syntax::Node::Kind;
    const std::string_view word = syntax.word(node.kind == Kind::Name ? node.first : node.mark);
    if (node.kind == Kind::Assignment || node.kind == Kind::Block || isAmong(word, {"++", "--", "barrier"}) ||
        (node.kind == Kind::Call &&
         (word.starts_with("atom") || word.starts_with("vstore") || word.starts_with("write_image"))))
        return "a probe may not change anything";
    if (node.kind == Kind::Name && node.symbol == nullptr && !node.type.isNumber())
        return fmt::format("use of undeclared identifier '{}'", word);
    for (const syntax::Node& part : node.parts) {
        if (std::string objection = objectionTo(syntax, part); !objection.empty())
            return objection;
    }
    return {};
}

/// A name can be out of scope at the end of its line, so the places before are tried too.
void buildForExpression(InstrumentedKernel& kernel, int line) {
    constexpr std::size_t mostBytes = std::size_t{1} << 30;
    const std::vector<std::size_t> places =
        Rewriter(kernel.syntax(), {.aim = Aim::Expression, .entry = kernel.staged().entry(), .line = line}).places();
    std::string cause =
        "no statement of the kernel or its functions stands there. Lines of a macro have to be probed where it is used";
    for (std::size_t place = kernel.asked().empty() ? 0 : places.size(); place-- > 0;) {
        const syntax::Node expression = kernel.syntax().expressionAt(kernel.asked(), places[place]);
        if (cause = objectionTo(kernel.syntax(), expression); !cause.empty())
            continue;
        if (!expression.type.isNumber())
            throw Error(expression.type.isAddress() ? "it is a pointer or an array. Probe one of its elements"
                                                    : "it is no number and no vector");
        if (const std::size_t bytes = sizeof(float) * expression.type.number.lanes * kernel.items(); bytes > mostBytes)
            throw Error(fmt::format("its values would have {}, and may have {}", byteText(bytes), byteText(mostBytes)));
        kernel.build({.aim = Aim::Expression, .line = line, .expression = &expression, .place = place});
        return;
    }
    throw Error(cause);
}

ProbeAnswer drawExpression(InstrumentedKernel& kernel, int line) {
    buildForExpression(kernel, line);
    kernel.launch();
    const NdRange::Sizes& sizes = kernel.sizes();
    // The work-items that only fill the last groups are left out.
    const NdRange& range = kernel.staged().range();
    const std::size_t rows = range.dimensions == 2 ? range.global[1] : sizes[1] * sizes[2];
    ProbeAnswer answer{.size = {range.global[0], rows}, .lanes = kernel.rewritten().lanes};
    const std::size_t itemBytes = sizeof(float) * answer.lanes;
    const std::vector<char> all = kernel.read<char>(kernel.head().valuesAt, itemBytes * kernel.items());
    for (std::size_t row = 0; row < rows; ++row)
        answer.values.append(&all[row * sizes[0] * itemBytes], answer.size.x * itemBytes);
    for (char& inverted : answer.values)
        inverted = static_cast<char>(~inverted);
    return answer;
}

} // namespace

ProbeAnswer runProbe(HelpedStep& step, const HelpedRun& run) {
    const ProbeOrder& order = run.job.probe;
    // The kernel's own errors keep their build log.
    const StagedLaunch staged = step.stage(run);
    try {
        // A probe launches once, so its memory need not be staged again.
        InstrumentedKernel kernel(run, [&]() -> const StagedLaunch& { return staged; });
        return order.isOfOneItem() ? followItem(kernel, order.item) : drawExpression(kernel, order.line);
    } catch (const Error& error) {
        throw Error(order.isOfOneItem()
                        ? fmt::format("the kernel cannot be probed: {}", error.what())
                        : fmt::format("cannot probe {} on line {}: {}", order.expression, order.line, error.what()),
                    error.details());
    }
}

} // namespace umatscope

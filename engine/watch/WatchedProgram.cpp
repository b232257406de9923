#include "engine/watch/WatchedProgram.h"

#include "engine/base/Text.h"

#include <utility>

namespace umatscope {
namespace {

std::string reasonFor(const WatchedProgram& program, const WatchedProgram* previous) {
    if (previous == nullptr)
        return "first use";
    if (previous == &program)
        return "same program";
    std::vector<std::string> changes;
    if (previous->device != program.device)
        changes.emplace_back("device changed");
    if (!previous->source.empty() && !program.source.empty() && previous->source != program.source)
        changes.emplace_back("source changed");
    if (std::string change = describeChange(previous->options, program.options); !change.empty())
        changes.push_back(std::move(change));
    return changes.empty() ? "another build with the same options" : join(changes, ", ");
}

} // namespace

std::string ReasonFinder::forBuild(const std::shared_ptr<const WatchedProgram>& program) {
    if (program->source.empty())
        return {};
    return reasonFor(*program, std::exchange(m_bySource[std::hash<std::string>()(program->source)], program).get());
}

std::string ReasonFinder::forLaunch(const std::shared_ptr<const WatchedProgram>& program, const std::string& function,
                                    const std::string& kernel) {
    const Latest byAny = std::exchange(m_byKernel[kernel], program);
    const Latest bySame = std::exchange(m_byFunction[{function, kernel}], program);
    return reasonFor(*program, bySame ? bySame.get() : byAny.get());
}

} // namespace umatscope

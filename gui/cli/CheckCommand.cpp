#include "engine/capture/CaptureFile.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/checking/Checking.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

class CheckCommand : public Command {
public:
    Options options() override { return Options{jsonOption(m_printsJson)} + m_shared.options(); }

    void complete(const Given& given) override {
        m_input = given.operands.front();
        m_shared.complete(given.options, looksLikeCapture(m_input));
    }

    ExitStatus run() override {
        Request request = m_shared.recipe.requestFor(m_shared.open(m_input));
        Engine engine(m_shared.storage());
        const std::vector<std::size_t> entries = request.chain.kernelEntries();
        if (entries.empty())
            throw Error::ofUsage("this needs a kernel of your own, which --kernel gives, or a capture");
        bool hasProblems = false;
        for (const std::size_t entry : entries) {
            request.chain.open(entry);
            hasProblems = check(engine, request) || hasProblems;
        }
        return hasProblems ? ExitStatus::Failure : ExitStatus::Success;
    }

private:
    /// Tells whether the focused kernel has a problem.
    bool check(Engine& engine, const Request& request) const {
        const CheckedKernel checked = checkKernel(engine, request);
        const Path source = request.chain.focused().values.find(key::kernel)->path;
        // An editor can jump to a line in this form.
        const QString place = pathText(source.empty() ? m_input : source);
        for (const KernelProblem& problem : checked.problems) {
            Json row = toJson(problem);
            row["file"] = place.toStdString();
            if (m_printsJson)
                printJson(row);
            else
                printLine(place + (problem.line > 0 ? ':' + QString::number(problem.line) : "") + ": " +
                          qs(name(problem.kind)) + ": " + sentence(qs(describe(problem))));
        }
        if (checked.problems.empty() && !m_printsJson)
            printLine(place +
                      (checked.leftOut.empty() ? ": no problems" : ": no problems among those that were looked for"));
        std::ranges::for_each(checked.notices, printNotice);
        std::ranges::for_each(checked.leftOut, printNotice);
        return !checked.problems.empty();
    }

    SharedOptions m_shared;
    Path m_input;
    bool m_printsJson = false;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() {
    return std::make_unique<CheckCommand>();
}

} // namespace umatscope

#include "engine/base/Text.h"
#include "engine/capture/CaptureFile.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/checking/Checking.h"
#include "engine/userkernel/profiling/Profiling.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

/// Examines each of the user's kernels in a chain, or a capture.
class KernelCommand : public Command {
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
        ExitStatus status = ExitStatus::Success;
        for (const std::size_t entry : entries) {
            request.chain.open(entry);
            const Path source = request.chain.focused().values.find(key::kernel)->path;
            m_file = pathText(source.empty() ? m_input : source);
            if (const ExitStatus own = examine(engine, request);
                status != ExitStatus::Failure && own != ExitStatus::Success)
                status = own;
        }
        return status;
    }

protected:
    virtual ExitStatus examine(Engine& engine, const Request& request) const = 0;

    bool printsJson() const { return m_printsJson; }
    /// An editor can jump to a line in this form.
    QString place(int line = 0) const { return m_file + (line > 0 ? ':' + QString::number(line) : "") + ": "; }

    void printRow(Json row) const {
        row["file"] = m_file.toStdString();
        printJson(row);
    }

private:
    SharedOptions m_shared;
    Path m_input;
    QString m_file;
    bool m_printsJson = false;
};

class CheckCommand final : public KernelCommand {
    ExitStatus examine(Engine& engine, const Request& request) const override {
        const CheckedKernel checked = checkKernel(engine, request);
        for (const KernelProblem& problem : checked.problems) {
            if (printsJson())
                printRow(toJson(problem));
            else
                printLine(place(problem.line) + qs(name(problem.kind)) + ": " + sentence(qs(describe(problem))));
        }
        // Standard output holds either the problems or the verdict, so that a script can count its lines.
        const QString verdict =
            place() + qs(checked.verdict()) + (checked.items > 0 ? ". " + qs(CheckedKernel::scope()) : "");
        checked.problems.empty() && !printsJson() ? printLine(verdict) : printNotice(verdict.toStdString());
        std::ranges::for_each(checked.notices, printNotice);
        std::ranges::for_each(checked.leftOut, printNotice);
        return !checked.problems.empty() ? ExitStatus::Failure
               : checked.isFinished      ? ExitStatus::Success
                                         : ExitStatus::Unfinished;
    }
};

class ProfileCommand final : public KernelCommand {
    ExitStatus examine(Engine& engine, const Request& request) const override {
        for (const KernelCost& cost : profileKernel(engine, request)) {
            if (printsJson())
                std::ranges::for_each(cost.rows(), [this](const Json& row) { printRow(row); });
            else
                print(cost,
                      QString::fromStdString(*request.chain.focused().values.find(key::kernel)->text).split('\n'));
            std::ranges::for_each(cost.leftOut, printNotice);
        }
        return ExitStatus::Success;
    }

    void print(const KernelCost& cost, const QStringList& source) const {
        constexpr std::size_t longestCode = 70;
        printLine(place() +
                  qs(fmt::format("{} takes {}, which {}", cost.kernel, pointedDurationText(cost.ms), cost.summary())));
        printLine(qs(cost.sampleText()));
        const auto row = [](const auto&... cells) {
            printLine(qs(fmt::format("{:>5} {:>7} {:>7} {:>7} {:>7} {:>6}  {}", cells...)));
        };
        const auto bytes = [](double mean) { return mean > 0 ? meanText(mean) : ""; };
        row("line", "runs", "read", "written", "stride", "split", "");
        for (const LineCost& line : cost.lines)
            row(line.line, meanText(line.runs), bytes(line.readBytes), bytes(line.writtenBytes),
                line.strideBytes ? meanText(*line.strideBytes) : "",
                line.splitShare ? fmt::format("{:.0f} %", 100 * *line.splitShare) : "",
                clipped(source.value(line.line - 1).simplified().toStdString(), longestCode));
        for (const CostFinding& finding : cost.findings)
            printLine(place(finding.line) + qs(name(finding.kind)) + ": " + qs(finding.text + ' ' + finding.remedy));
        if (cost.findings.empty())
            printLine(place() + qs(cost.withoutFindings()));
    }
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() {
    return std::make_unique<CheckCommand>();
}

std::unique_ptr<Command> makeProfileCommand() {
    return std::make_unique<ProfileCommand>();
}

} // namespace umatscope

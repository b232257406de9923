#include "gui/kernel/BuildProblems.h"

#include <QRegularExpression>

namespace umatscope {

QList<BuildProblem> parseBuildLog(const QString& log) {
    static const QRegularExpression pocl(
        R"(^(?<kind>error|warning): (?<file>.*?):(?<line>\d+):(?<column>\d+)(?: <Spelling=.*?:\d+:\d+>)?: (?<text>.*)$)");
    static const QRegularExpression clang(
        R"(^(?<file>.*?):(?<line>\d+):(?<column>\d+): (?:fatal )?(?<kind>error|warning): (?<text>.*)$)");
    static const QRegularExpression unplaced(R"(^(?:\w+ +)?(?<kind>[Ee]rror|fatal)(?:\(s\))? *:? +(?<text>.+)$)");
    static const QRegularExpression elsewhere(R"(\.h$|^<(built-in|command line|scratch space)>$)");
    QList<BuildProblem> problems;
    for (const QString& line : log.split('\n')) {
        for (const QRegularExpression* form : {&pocl, &clang, &unplaced}) {
            const QRegularExpressionMatch match = form->match(line);
            if (!match.hasMatch())
                continue;

            const bool inSource = form != &unplaced && !elsewhere.match(match.captured("file")).hasMatch();
            problems.append({inSource ? match.captured("line").toInt() : 0,
                             inSource ? match.captured("column").toInt() : 0, match.captured("kind") != "warning",
                             match.captured("text")});
            break;
        }
    }
    return problems;
}

} // namespace umatscope

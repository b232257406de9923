#include "gui/kernel/document/Draft.h"

#include "engine/userkernel/source/DirectiveLines.h"
#include "engine/userkernel/source/SourceText.h"
#include "gui/core/Format.h"

namespace umatscope {

QStringList Draft::kernelNames() const {
    QStringList names;
    const std::string source = text.toStdString();
    std::ranges::transform(kernelNamesIn(tokensOf(source)), std::back_inserter(names), qs);
    return names;
}

bool Draft::hasPasses() const {
    return std::ranges::count(directiveLinesIn(text.toStdString()), "passes", &DirectiveLine::key) > 0;
}

} // namespace umatscope

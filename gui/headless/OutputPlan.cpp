#include "gui/headless/OutputPlan.h"

#include "engine/base/Error.h"
#include "engine/files/ImageWriter.h"
#include "gui/headless/Options.h"
#include "gui/support/Format.h"

#include <QDir>
#include <QFileInfo>

namespace umatscope {
namespace {

std::filesystem::path resolved(const QString& path) {
    std::error_code status;
    auto absolute = std::filesystem::absolute(path.toStdString(), status);
    auto canonical = weakly_canonical(absolute, status);
    return status ? absolute : canonical;
}

} // namespace

OutputPlan::OutputPlan(const QStringList& inputs, QString output) : m_output(std::move(output)) {
    if (m_output.isEmpty())
        return;
    const QFileInfo target(m_output);
    m_isFolder = inputs.size() > 1 || target.isDir() || m_output.endsWith('/');
    if (!m_isFolder && isSameFile(toPath(inputs.first()), toPath(m_output)))
        throw Error("will not overwrite the input " + m_output.toStdString() + ". Choose another output.");
    if (!m_isFolder)
        return;
    const QStringList imageExtensions{"png", "tif", "tiff", "pgm", "ppm", "pnm"};
    if (!target.isDir() && imageExtensions.contains(target.suffix().toLower()))
        throw UsageError(QString("with several images -o must be a folder, not \"%1\"").arg(m_output));
    std::error_code status;
    std::filesystem::create_directories(m_output.toStdString(), status);
    if (status)
        throw Error("cannot create the folder " + m_output.toStdString() + ": " + status.message());
    for (const QString& input : inputs)
        m_taken.insert(resolved(input));
}

QString OutputPlan::claim(const QString& input, Depth depth) {
    if (!m_isFolder)
        return m_output;
    const QString stem = QDir(m_output).filePath(QFileInfo(input).completeBaseName());
    QString path = stem + '.' + qs(extensionFor(depth));
    for (int number = 2; !m_taken.insert(resolved(path)).second; ++number)
        path = stem + '-' + QString::number(number) + '.' + qs(extensionFor(depth));
    return path;
}

} // namespace umatscope

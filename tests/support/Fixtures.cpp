#include "tests/support/Fixtures.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/check/Dice.h"
#include "engine/files/ImageWriter.h"
#include "engine/platform/Error.h"
#include "gui/cli/CommandLine.h"
#include "gui/cli/RunCommand.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/window/WindowCommand.h"
#include "kernels/Sources.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QDir>

#include <cstring>
#include <map>

namespace umatscope::test {

Sandbox::Sandbox() {
    const QByteArray home = m_home.path().toUtf8();
    const QByteArray drivers = qEnvironmentVariable("UMATSCOPE_TEST_DRIVER_CACHE", home + "/drivers").toUtf8();
    qputenv("POCL_CACHE_DIR", drivers + "/pocl");
    qputenv("CUDA_CACHE_PATH", drivers + "/cuda");
    qputenv("XDG_CACHE_HOME", home + "/cache");
    qputenv("XDG_CONFIG_HOME", home + "/config");
    qputenv("XDG_DATA_HOME", home + "/data");
    qputenv("XDG_RUNTIME_DIR", home);
    qputenv("LC_ALL", "C.UTF-8");
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("UMATSCOPE_TEST_PLATFORM", "offscreen").toUtf8());
    qputenv("QTEST_FUNCTION_TIMEOUT", QByteArray::number(UMATSCOPE_SUITE_SECONDS * 1000));
}

QString Scratch::write(const QString& name, const QByteArray& bytes) const {
    writeAtomically(path(name).toStdString(), bytes.toStdString());
    return path(name);
}

QString Scratch::save(const QString& name, const Image& image) const {
    QFileInfo(path(name)).dir().mkpath(".");
    writeImage({image}, path(name).toStdString());
    return path(name);
}

cl::Device openClDevice() {
    const Discovery found = discoverDevices();
    if (found.handles.empty())
        throw Error("an OpenCL device is required. " + found.list.advice);
    return found.handles.at(found.list.find({}));
}

UMat Rig::upload(const Image& image) const {
    UMat mat(device);
    mat.upload(image);
    return mat;
}

Ran runOn(Engine& engine, const Request& request) {
    Evaluation evaluation = engine.evaluator.evaluate(request);
    return {evaluation.download(), evaluation.report()};
}

Chain chainOf(const Values& options, const std::vector<Step>& steps) {
    Chain chain;
    for (const Step& step : steps)
        chain.add(step);
    return selecting(options, chain);
}

Recipe parsedRecipe(const std::vector<std::string>& words) {
    return dynamic_cast<const RunCommand&>(*parseCommandLine(words, makeWindowCommand)).order().recipe;
}

QString builtInWith(const QString& statement) {
    return qs(kernels::threshold)
        .replace("    const size_t x =",
                 "    if (get_global_id(0) + get_global_id(1) == 0) { " + statement + " }\n    const size_t x =");
}

QString dataPath(const QString& name) {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../test-data/" + name);
}

QByteArray contentOf(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("cannot read " + path.toStdString());
    return file.readAll();
}

QList<QStringList> tableRows(const QString& name) {
    QList<QStringList> rows;
    for (const QString& line : QString(contentOf(dataPath(name))).split('\n', Qt::SkipEmptyParts).mid(1))
        rows << line.split('\t');
    return rows;
}

Decoded readImage(const QString& path, int page, std::string_view channel) {
    return openImage(Path(path.toStdString())).read(page, {}, channel);
}

Decoded decodeBytes(const QByteArray& bytes, int page) {
    return openImage("the bytes", bytes).read(page);
}

Image makeImage(int width, int height, Depth depth, const std::function<double(int, int)>& value) {
    Image image({width, height, 1, depth});
    visitDepth(depth, [&]<class T>(T) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x)
                image.row<T>(y)[x] = saturate<T>(value(x, y));
        }
    });
    return image;
}

Image rowImage(Depth depth, const QList<double>& values) {
    return makeImage(static_cast<int>(values.size()), 1, depth, [&](int x, int) { return values[x]; });
}

QList<double> samplesOf(const Image& image) {
    QList<double> samples;
    visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y)
            std::ranges::copy(image.row<T>(y), std::back_inserter(samples));
    });
    return samples;
}

Recipe recipeOf(const QString& options) {
    return parsedRecipe(split("umatscope run image " + options.toStdString(), ' '));
}

Image hardMask(const QString& pattern, int side) {
    if (pattern == "noise")
        return randomImage({side, side});
    // Rings, each of which opens into the next just under its top left corner.
    const auto spiral = [side](int x, int y) {
        const int ring = std::min({x, y, side - 1 - x, side - 1 - y});
        return (ring % 2 == 0) != (x == ring && y == ring + 1);
    };
    const std::map<QString, std::function<bool(int, int)>> rules{
        {"spiral", spiral},
        {"checkerboard", [](int x, int y) { return (x + y) % 2 == 0; }},
        {"comb", [side](int x, int y) { return x % 2 == 0 || y == side - 1; }},
        {"empty", [](int, int) { return false; }}};
    const auto isSet = rules.contains(pattern) ? rules.at(pattern) : [](int, int) { return true; };
    const int width = pattern == "column" ? 1 : pattern == "row" ? side * side : side;
    return makeImage(width, side * side / width, Depth::U8,
                     [&](int x, int y) { return isSet(x, y) ? 128 + (x + y) % 99 : 0; });
}

} // namespace umatscope::test

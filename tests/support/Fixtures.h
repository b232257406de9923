#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/chain/Engine.h"
#include "engine/check/Dice.h"
#include "engine/files/Decoded.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/objects/Objects.h"
#include "engine/recipe/OperationTable.h"
#include "engine/recipe/Recipe.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "gui/core/files/Files.h"

#include <QTemporaryDir>

#include <random>

namespace umatscope::test {

/// Keeps a test or benchmark process, and its children, away from the user's folders and display.
/// UMATSCOPE_TEST_PLATFORM names a Qt platform other than "offscreen".
class Sandbox {
public:
    Sandbox();

private:
    QTemporaryDir m_home;
};

/// A folder that lasts as long as this object.
class Scratch {
public:
    QString path(const QString& name = {}) const { return name.isEmpty() ? m_folder.path() : m_folder.filePath(name); }
    Storage storage() const { return Storage::inFolder(path("cache").toStdString()); }

    /// Both return the new file's path.
    QString write(const QString& name, const QByteArray& bytes) const;
    QString save(const QString& name, const Image& image) const;

private:
    QTemporaryDir m_folder;
};

/// The content of a table from an earlier run, which a new table may replace.
inline const QByteArray oldTable = "file,page,id,old\r\n";

/// The default OpenCL device. Throws if there is none, so that tests fail rather than skip.
cl::Device openClDevice();

/// The default device with a program cache of its own.
struct Rig {
    Scratch scratch;
    Recorder recorder;
    Device device{openClDevice(), recorder};
    ProgramCache cache{BinaryStore(scratch.storage().programFolder), recorder};

    UMat upload(const Image& image) const;
};

struct Ran {
    Image picture;
    Report report;

    double thresh() const { return report.selection().number("thresh"); }
};

/// Evaluates and downloads.
Ran runOn(Engine& engine, const Request& request);

/// What those options of `umatscope run`, with spaces between them, ask for.
Recipe recipeOf(const QString& options);

/// The threshold with these options, and these steps before and after it.
Chain chainOf(const Values& options, const std::vector<Step>& steps = {});

/// For the words of a whole command line of `run`.
Recipe parsedRecipe(const std::vector<std::string>& words);

/// The built-in kernel, with a statement that one work-item runs first.
QString builtInWith(const QString& statement);

QString dataPath(const QString& name);
QByteArray contentOf(const QString& path);

/// The rows of a tab-separated file in the test data, without its heading.
QList<QStringList> tableRows(const QString& name);

Decoded readImage(const QString& path, int page = 1, std::string_view channel = {});

/// Decodes bytes as a file with that content would be.
Decoded decodeBytes(const QByteArray& bytes, int page = 1);

/// One channel, with each sample given by `value(x, y)`.
Image makeImage(int width, int height, Depth depth, const std::function<double(int, int)>& value);
/// A u8 image whose pixels above 127 are hard to label: "spiral", "checkerboard", "full", "column", "row", "comb",
/// "noise" or "empty". It has `side` squared pixels.
Image hardMask(const QString& pattern, int side);
Image rowImage(Depth depth, const QList<double>& values);

/// Every sample, row by row.
QList<double> samplesOf(const Image& image);

} // namespace umatscope::test

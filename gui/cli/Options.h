#pragma once

#include "engine/chain/Storage.h"
#include "engine/ops/Listing.h"
#include "engine/watch/WatchFolder.h"
#include "gui/cli/Recipe.h"

#include <QStringList>

#include "gui/cli/ResultForm.h"
#include <stdexcept>

namespace umatscope {

enum class Command : std::uint8_t {
    Window,
    Run,
    Code,
    Tune,
    CacheList,
    CacheClear,
    CacheCompare,
    Watch,
    Summary,
    Replay,
    Devices,
    Help,
    Version
};

/// A command line that is wrong in itself. It ends the program with status 2.
class UsageError : public std::runtime_error {
public:
    explicit UsageError(const QString& message) : std::runtime_error(message.toStdString()) {}
};

struct Options {
    Command command = Command::Window;
    std::vector<Path> images;
    Recipe recipe;
    Path output;
    Path objects;
    Path values;
    Path recipeFile;
    Path savedRecipe;
    Language language = Language::Python;
    Path cacheDir;
    /// The program to watch, with its arguments.
    std::vector<std::string> watched;
    std::vector<CaptureOrder> captures;
    Path record;
    Path trace;
    bool showsWindow = false;
    bool emptiesCache = false;
    /// Those from which any of `images` come. The output is then a folder too.
    std::vector<Path> folders;
    bool allPages = false;
    bool wholeStack = false;
    SavedBits bits = SavedBits::AsResult;
    /// The extension of results in a folder. Empty for the usual one.
    std::string format;
    bool keepsExisting = false;
    bool jsonErrors = false;
    bool allDevices = false;
    bool startsCold = false;
    int repeat = 1;
    bool verify = false;
    bool json = false;
    bool fullGrid = false;
    bool forget = false;
    bool check = false;

    /// Under `cacheDir`, or else in the user's standard folders.
    Storage storage() const;
};

/// `arguments` are bytes, and start with the program's name. Numbers never depend on the locale.
/// Throws UsageError, or Error if the file of --kernel or --recipe cannot be read.
Options parseOptions(std::vector<std::string> arguments);

QString helpText();

} // namespace umatscope

#include "gui/cli/Options.h"

#include "engine/own/capture/CaptureFile.h"
#include "gui/cli/ChainOptions.h"
#include "gui/cli/OptionTable.h"
#include "gui/cli/RecipeFile.h"
#include "gui/core/Format.h"

#include "gui/core/Files.h"
#include <QCommandLineParser>
#include <QDir>
#include <QStandardPaths>

namespace umatscope {
namespace {

// Qt's parser gets each byte as one character, so that a file name passes through it whatever its encoding.

std::string bytesOf(const QString& word) {
    return word.toLatin1().toStdString();
}

QString readable(const QString& word) {
    return qs(bytesOf(word));
}

struct CommandSpec {
    Command command;
    QStringList words;
    QString operands;
    qsizetype fewestImages;
    qsizetype mostImages;
    QString help;

    QString title() const { return words.isEmpty() ? "the window" : "\"" + words.join(' ') + "\""; }
};

/// The window comes last, since it matches any command line.
QList<CommandSpec> commandTable() {
    return {
        {Command::Run, {"run"}, "IMAGE|FOLDER... [-o PATH]", 1, INT_MAX, "Threshold images without a window"},
        {Command::Code, {"code"}, "IMAGE", 1, 1, "Print an OpenCV program that gives the same result"},
        {Command::Tune, {"tune"}, "IMAGE|CAPTURE", 1, 1, "Find and store the fastest launch settings"},
        {Command::CacheList, {"cache", "list"}, "", 0, 0, "List the programs in the disk cache"},
        {Command::CacheClear, {"cache", "clear"}, "", 0, 0, "Remove them"},
        {Command::CacheCompare, {"cache", "compare"}, "", 0, 0, "Time a first result at each cache level"},
        {Command::Watch, {"watch"}, "-- PROGRAM...", 0, 0, "Record a program's OpenCL calls, and explain them"},
        {Command::Summary, {"summary"}, "RECORD", 1, 1, "Explain a record that \"watch\" wrote"},
        {Command::Replay, {"replay"}, "CAPTURE", 1, 1, "Run a captured launch, and compare its result"},
        {Command::Devices, {"devices"}, "", 0, 0, "List the OpenCL devices"},
        {Command::Window, {}, "[IMAGE]", 0, 1, "Open the window, on a sample if there is no IMAGE"},
    };
}

CommandSpec takeCommand(QStringList& operands) {
    const auto table = commandTable();
    CommandSpec spec = *std::ranges::find_if(table, [&](const CommandSpec& candidate) {
        return operands.mid(0, candidate.words.size()) == candidate.words;
    });
    if (spec.command == Command::Window && operands.value(0) == "cache")
        throw UsageError("\"cache\" takes list, clear or compare");
    operands.remove(0, spec.words.size());
    if (operands.size() < spec.fewestImages)
        throw UsageError(spec.title() + (spec.command == Command::Summary  ? " needs a record"
                                         : spec.command == Command::Replay ? " needs a capture"
                                                                           : " needs an image"));
    if (operands.size() > spec.mostImages && spec.command == Command::Window) {
        throw UsageError(QString("\"%1\" is not a command, and the window opens one image at a time")
                             .arg(readable(operands.first())));
    }
    if (operands.size() > spec.mostImages)
        throw UsageError(QString("%1 does not take \"%2\"").arg(spec.title(), readable(operands[spec.mostImages])));
    return spec;
}

constexpr const char* watchUsage =
    R"("watch" comes first, and its program after "--", as in: umatscope watch -- python3 app.py)";

/// What follows the first "--" of a watch is none of our business.
std::vector<std::string> takeWatchedCommand(std::vector<std::string>& arguments) {
    if (arguments.size() < 2 || arguments[1] != "watch")
        return {};
    const auto dashes = std::ranges::find(arguments, "--");
    if (dashes == arguments.end() && arguments.size() == 3 && (arguments[2] == "--help" || arguments[2] == "-h"))
        return {};
    if (arguments.end() - dashes < 2)
        throw UsageError(watchUsage);
    std::vector<std::string> command(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
    return command;
}

/// Where two options share a name, as the two of --window do, the command says which is meant.
QList<OptionSpec> tableFor(bool isWatch) {
    const QList<OptionSpec> all = optionTable();
    QList<OptionSpec> table = all;
    table.removeIf([&](const OptionSpec& option) {
        return std::ranges::count(all, option.names, &OptionSpec::names) > 1 &&
               option.commands.contains(Command::Watch) != isWatch;
    });
    return table;
}

void applyOption(const OptionSpec& option, const QStringList& values, Options& options) {
    for (const QString& value : option.valueName.isEmpty() ? QStringList{""}
                                : option.repeats           ? values
                                                           : QStringList{values.last()}) {
        if ((!option.valueName.isEmpty() && value.isEmpty()) || !option.apply(options, bytesOf(value)))
            throw UsageError(
                QString("--%1 takes %2, not \"%3\"").arg(option.names.last(), option.values, readable(value)));
    }
}

void takeRecipe(Options& options, const QCommandLineParser& parser) {
    const Recipe stored = readRecipe(options.recipeFile);
    Recipe& recipe = options.recipe;
    takeStoredChain(recipe, stored.chain);
    if (!parser.isSet("channel") &&
        stored.chain.selector().operation->needsColour() == recipe.chain.selector().operation->needsColour()) {
        recipe.channel = stored.channel;
        recipe.band = stored.band;
    }
    if (!parser.isSet("nodata"))
        recipe.noData = stored.noData;
}

void completeRecipe(Options& options, const QCommandLineParser& parser) {
    const bool hasCapture =
        options.command == Command::Replay ||
        (options.command != Command::Run && !options.images.empty() && looksLikeCapture(options.images.front()));
    readKernels(options.recipe);
    if (!options.recipeFile.empty())
        takeRecipe(options, parser);
    completeChain(options.recipe, hasCapture);
    if (options.recipe.chain.selector().operation->needsColour() && !parser.isSet("channel"))
        options.recipe.channel = Channel::All;
    if (Reference& reference = options.recipe.reference; !reference.path.empty())
        reference = readReference(reference.path);
    if (const Recipe& recipe = options.recipe;
        recipe.asOpenCv && (!recipe.requestFor({}).launchesAsOpenCv() || recipe.chain != recipe.chain.untuned()))
        throw UsageError("--as-opencv is for the built-in threshold, and takes the place of its launch settings");
}

void completeBatch(Options& options) {
    if (options.wholeStack && (!options.allPages || options.recipe.chain.chooser() == nullptr))
        throw UsageError("--whole-stack needs --page all and a method, such as --thresh otsu");
    if (options.allDevices &&
        (options.allPages || options.repeat > 1 || !options.objects.empty() || !options.values.empty()))
        throw UsageError("--device all does not go with --page all, --repeat, --objects or --values");
    options.bits = bitsFor(options.format.empty() ? options.output : Path("result." + options.format), options.bits);
    if (options.bits != SavedBits::AsResult && !canBeBinary(options.recipe.chain))
        throw UsageError(fewerBitsRule);
    for (const Path& given : std::exchange(options.images, {})) {
        std::error_code ignored;
        const bool isFolder = is_directory(given, ignored);
        const std::vector<std::string> names = isFolder ? imagesIn(given) : std::vector<std::string>();
        // A folder without images stays, to fail as an input.
        (names.empty() ? options.images : options.folders).push_back(given);
        for (const std::string& name : names)
            options.images.push_back(given / name);
    }
}

} // namespace

Storage Options::storage() const {
    std::error_code ignored;
    if (!cacheDir.empty())
        return Storage::inFolder(absolute(cacheDir, ignored));
    const auto under = [](QStandardPaths::StandardLocation location) {
        return Storage::inFolder(QDir(QStandardPaths::writableLocation(location)).filesystemAbsolutePath() /
                                 "umatscope");
    };
    // Programs can be compiled again, but tuning results must survive a cleaned cache folder.
    return {under(QStandardPaths::GenericCacheLocation).programFolder,
            under(QStandardPaths::GenericDataLocation).tuningFile};
}

Options parseOptions(std::vector<std::string> arguments) {
    const std::vector<std::string> watched = takeWatchedCommand(arguments);
    const QList<OptionSpec> table = tableFor(!watched.empty());
    QCommandLineParser parser;
    for (const OptionSpec& option : table)
        parser.addOption(QCommandLineOption(option.names, {}, option.valueName));
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromLatin1(argument);
    if (!parser.parse(words))
        throw UsageError(readable(parser.errorText()));
    if (parser.isSet("help") || parser.isSet("version"))
        return {.command = parser.isSet("help") ? Command::Help : Command::Version};

    QStringList operands = parser.positionalArguments();
    const CommandSpec command = takeCommand(operands);
    if (command.command == Command::Watch && watched.empty())
        throw UsageError(watchUsage);
    Options options{.command = command.command, .watched = watched};
    std::ranges::transform(operands, std::back_inserter(options.images), bytesOf);
    for (const OptionSpec& option : table) {
        const QString& name = option.names.last();
        if (!parser.isSet(name))
            continue;
        if (!option.commands.contains(options.command))
            throw UsageError(QString("--%1 does not apply to %2").arg(name, command.title()));
        applyOption(option, option.valueName.isEmpty() ? QStringList() : parser.values(name), options);
    }
    completeRecipe(options, parser);
    if (options.startsCold && !options.cacheDir.empty())
        throw UsageError("--cold takes the place of --cache-dir");
    if (options.command == Command::Run)
        completeBatch(options);
    return options;
}

QString helpText() {
    constexpr int helpColumn = 24;
    constexpr int lineLength = 100;
    QString text = "UMatScope thresholds images on an OpenCL device, and shows what each run cost and why.\n\nUsage:\n";
    for (const CommandSpec& spec : commandTable()) {
        const QString form = spec.command == Command::Watch ? "umatscope %1 [options] %2" : "umatscope %1 %2 [options]";
        const QString usage = form.arg(spec.words.join(' '), spec.operands).simplified();
        text += "  " + usage.leftJustified(52) + spec.help + '\n';
    }
    text += "\nOptions:\n";
    for (const OptionSpec& option : optionTable()) {
        const QString shortName = option.names.size() > 1 ? "-" + option.names.first() + ", " : "";
        QString line =
            QString("  %1--%2 %3").arg(shortName, option.names.last(), option.valueName).leftJustified(helpColumn);
        for (const QString& word : QString(option.help).replace("%values", option.values).split(' ')) {
            if (line.size() + word.size() >= lineLength)
                text += std::exchange(line, QString(helpColumn, ' ')) + '\n';
            line += ' ' + word;
        }
        text += line + '\n';
    }
    return text +
           "\nThe exit status is 0 on success, 1 on a failure and 2 on wrong usage. \"watch\" ends with its program's.";
}

} // namespace umatscope

#include "gui/cli/CommandLine.h"

#include "engine/platform/Error.h"
#include "gui/cli/Help.h"
#include "gui/core/Format.h"

#include <QCommandLineParser>

namespace umatscope {
namespace {

// Qt's parser gets each byte as one character, so that a file name passes through it whatever its encoding.

std::string bytesOf(const QString& word) {
    return word.toLatin1().toStdString();
}

QString readable(const QString& word) {
    return qs(bytesOf(word));
}

[[noreturn]] void refuseUsage(const QString& message) {
    throw Error::ofUsage(message.toStdString());
}

class PrintCommand : public Command {
public:
    explicit PrintCommand(QString text) : m_text(std::move(text)) {}

    Options options() override { return {}; }
    ExitStatus run() override {
        printLine(m_text);
        return ExitStatus::Success;
    }

private:
    QString m_text;
};

/// The window comes last, since it matches any command line.
QList<CommandRow> commandTable(CommandMaker makeWindow) {
    // clang-format off
    return {
        {{"run"}, "IMAGE|FOLDER...", "an image", INT_MAX, "Threshold images, videos or a camera", makeRunCommand},
        {{"code"}, "IMAGE|CAPTURE", "an image", 1, "Print a program with the same result", makeCodeCommand},
        {{"tune"}, "IMAGE|CAPTURE", "an image", 1, "Find and store the fastest launch settings", makeTuneCommand},
        {{"watch"}, "-- PROGRAM...", "", 0, "Say which lines of a program are slow", makeWatchCommand},
        {{"summary"}, "RECORD [LATER]", "a record", 2, "Explain a record of \"watch\", or compare two", makeSummaryCommand},
        {{"replay"}, "CAPTURE", "a capture", 1, "Run a captured launch, and compare results", makeReplayCommand},
        {{"check"}, "IMAGE|CAPTURE", "an image", 1, "Find a kernel's mistakes, with their lines", makeCheckCommand},
        {{"profile"}, "IMAGE|CAPTURE", "an image", 1, "Say what each line of a kernel costs", makeProfileCommand},
        {{"cache", "list"}, "", "", 0, "List the programs in the disk cache", makeCacheListCommand},
        {{"cache", "clear"}, "", "", 0, "Remove the programs from the disk cache", makeCacheClearCommand},
        {{"cache", "compare"}, "", "", 0, "Time a first result at each cache level", makeCacheCompareCommand},
        {{"devices"}, "", "", 0, "List or check the OpenCL devices", makeDevicesCommand},
        {{"cameras"}, "", "", 0, "List the cameras, such as camera:0", makeCamerasCommand},
        {{}, "[IMAGE]", "", 1, "Open the window, on a sample without IMAGE", makeWindow},
    };
    // clang-format on
}

/// Options can stand before the command, so the parser has to know those of all. Of the two that are named --window,
/// the one that is declared first counts. Gives the long names.
QStringList declareOptions(QCommandLineParser& parser, QList<CommandRow> table, bool isWatch) {
    std::ranges::stable_partition(table,
                                  [&](const CommandRow& row) { return (row.make == makeWatchCommand) == isWatch; });
    QStringList names;
    for (const CommandRow& row : table) {
        for (const Option& option : row.make()->options()) {
            QStringList spellings;
            std::ranges::transform(option.names, std::back_inserter(spellings),
                                   [](const std::string& name) { return qs(name); });
            if (!names.contains(spellings.last()) && parser.addOption({spellings, {}, qs(option.valueName)}))
                names << spellings.last();
        }
    }
    parser.addOptions(
        {QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("help-all"), QCommandLineOption("version")});
    return names;
}

void requireOperands(const CommandRow& row, const QStringList& operands) {
    if (row.words.isEmpty() && operands.value(0) == "cache")
        refuseUsage("\"cache\" takes list, clear or compare");
    if (operands.isEmpty() && !row.needed.isEmpty())
        refuseUsage(row.title() + " needs " + row.needed);
    if (operands.size() > row.mostOperands && row.words.isEmpty())
        refuseUsage(QString("\"%1\" is not a command, and the window opens one image at a time")
                        .arg(readable(operands.first())));
    if (operands.size() > row.mostOperands)
        refuseUsage(QString("%1 does not take \"%2\"").arg(row.title(), readable(operands[row.mostOperands])));
}

constexpr const char* watchUsage =
    R"("watch" comes first, and its program after "--", as in: umatscope watch -- python3 app.py)";

/// What follows the first "--" of a watch is none of our business.
std::vector<std::string> takeWatchedProgram(std::vector<std::string>& arguments) {
    if (arguments.size() < 2 || arguments[1] != "watch")
        return {};
    const auto dashes = std::ranges::find(arguments, "--");
    if (dashes == arguments.end() && arguments.size() == 3 && (arguments[2] == "--help" || arguments[2] == "-h"))
        return {};
    if (arguments.end() - dashes < 2)
        refuseUsage(watchUsage);
    std::vector<std::string> command(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
    return command;
}

void applyOption(const Option& option, const QStringList& values, Given& given) {
    std::vector<std::string> texts;
    std::ranges::transform(option.repeats ? values : values.last(1), std::back_inserter(texts), bytesOf);
    option.take(texts);
    for (const std::string& text : option.isOfChain ? texts : std::vector<std::string>())
        given.chainWords.insert(given.chainWords.end(), {"--" + option.name(), text});
    given.options.insert(option.name());
}

} // namespace

std::unique_ptr<Command> parseCommandLine(std::vector<std::string> arguments, CommandMaker makeWindow) {
    Given given{.program = takeWatchedProgram(arguments)};
    const QList<CommandRow> table = commandTable(makeWindow);
    QCommandLineParser parser;
    const QStringList known = declareOptions(parser, table, !given.program.empty());
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromLatin1(argument);
    if (!parser.parse(words))
        refuseUsage(readable(parser.errorText()));

    QStringList operands = parser.positionalArguments();
    const CommandRow row = *std::ranges::find_if(
        table, [&](const CommandRow& each) { return operands.mid(0, each.words.size()) == each.words; });
    if (parser.isSet("help-all"))
        return std::make_unique<PrintCommand>(wholeHelp(table));
    if (parser.isSet("help"))
        return std::make_unique<PrintCommand>(row.words.isEmpty() ? overview(table) : helpOf(row));
    if (parser.isSet("version"))
        return std::make_unique<PrintCommand>("umatscope " UMATSCOPE_VERSION);

    operands.remove(0, row.words.size());
    for (const QString& word : std::exchange(operands, {})) {
        for (const Path& file : expandWildcards(bytesOf(word))) {
            given.operands.emplace_back(file);
            operands << QString::fromLatin1(file.string());
        }
    }
    requireOperands(row, operands);
    if (row.make == makeWatchCommand && given.program.empty())
        refuseUsage(watchUsage);

    std::unique_ptr<Command> command = row.make();
    for (const Option& option : command->options()) {
        if (parser.isSet(qs(option.name())))
            applyOption(option, option.valueName.empty() ? QStringList{""} : parser.values(qs(option.name())), given);
    }
    for (const QString& name : known) {
        if (parser.isSet(name) && !given.options.contains(name.toStdString()))
            refuseUsage(QString("--%1 does not apply to %2").arg(name, row.title()));
    }
    command->complete(given);
    return command;
}

} // namespace umatscope

#include "gui/cli/RunCommand.h"

#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/video/Video.h"
#include "engine/ops/objects/Objects.h"
#include "gui/cli/BatchPrinter.h"
#include "gui/core/ProductProgram.h"
#include "gui/core/files/Files.h"

namespace umatscope {
namespace {

/// Lets the option of that name take "all" too.
void allowAll(Options& options, const std::string& name, const std::string& moreHelp, bool& target) {
    Option& option = *std::ranges::find(options, name, &Option::name);
    option.help += moreHelp;
    option.apply = [&target, usual = option.apply](const std::string& text) {
        return lowered(text) == "all" ? store(target, true) : usual(text);
    };
}

} // namespace

Options RunCommand::options() {
    using Text = const std::string&;
    Options shared = m_shared.options();
    allowAll(shared, "page", "", m_order.allPages);
    allowAll(shared, "device", " With all, the devices race.", m_order.allDevices);
    // clang-format off
    return Options{
        {{"o", "output"}, "PATH", "a file or a folder", "Where to save the result, or a folder for several.",
         [this](Text text) { return store(m_order.output, Path(text)); }},
        {{"bits"}, "N", "8 or 1", "Save a binary result as 0 and 255 in 8 bits, or in 1 bit.",
         [this](Text text) {
             return (text == "8" || text == "1") && store(m_order.bits, text == "8" ? SavedBits::Eight : SavedBits::One);
         }},
        {{"format"}, "NAME", "png, tif, pgm, ppm, pbm, mkv or mp4", "Of results in a folder: %values.",
         [this](Text text) {
             m_order.format = lowered(text);
             return isSavedFormat(m_order.format) || isSavedVideoFormat(m_order.format);
         }},
        {{"frames"}, "N", "a whole number from 1", "End after N frames of a camera or a video, or N pages.",
         [this](Text text) { return (m_order.frames = countIn(text)).has_value(); }},
        flagOption("videos", "Take a folder's videos too, with all their frames.", m_order.takesVideos),
        flagOption("keep-existing", "Fail for a result whose file exists.", m_order.keepsExisting),
        fileOption("objects", "Measure the objects of every image, into one CSV table.", m_order.objects),
        fileOption("labels", "Save each object's id as its pixels' value. For several images it is a folder.", m_order.labels),
        fileOption("overlay", "Save the objects' outlines over the image, likewise.", m_order.overlay),
        fileOption("values", "List each result's values and command, as CSV.", m_order.values),
        fileOption("save-recipe", "Write the chain as a recipe.", m_order.savedRecipe),
        flagOption("whole-stack", "With --page all, let the method choose once for all pages.", m_order.wholeStack),
        {{"repeat"}, "N", "a whole number from 1", "Run N times, each as a slider move does.",
         [this](Text text) { return store(m_order.repeat, countIn(text)); }},
        flagOption("verify", "Fail if the host version or the reference differs.", m_order.verify),
        m_probe.option(),
        m_shared.asOpenCvOption(),
        jsonOption(m_printsJson),
        flagOption("json-errors", "Like --json, with a row for each image that fails.", m_printsJsonErrors),
    } + shared;
    // clang-format on
}

void RunCommand::complete(const Given& given) {
    const bool measures = !m_order.objects.empty() || !m_order.labels.empty() || !m_order.overlay.empty();
    if (measures)
        m_shared.recipe.chain.add({&objectsOperation()});
    m_shared.complete(given.options, false);
    m_order.open = openImage;
    m_order.namesOptions = !qEnvironmentVariableIsSet(progressVariable);
    m_order.recipe = m_shared.recipe;
    m_order.recipeFile = m_shared.recipeFile;
    m_order.recipeOverrides = given.chainWords;
    if (m_order.wholeStack && (!(m_order.allPages || m_order.frames) || m_order.recipe.chain.chooser() == nullptr))
        throw Error::ofUsage("--whole-stack needs --page all and a method, such as --thresh otsu");
    if (m_order.allDevices && (m_order.allPages || m_order.repeat > 1 || measures || !m_order.values.empty() ||
                               m_order.recipe.reference.truth))
        throw Error::ofUsage(
            "--device all does not go with --page all, --repeat, --objects, --labels, --overlay, --truth or --values");
    m_order.bits = bitsFor(m_order.format.empty() ? m_order.output : Path("result." + m_order.format), m_order.bits);
    if (m_order.bits != SavedBits::AsResult && !canBeBinary(m_order.recipe.chain))
        throw Error::ofUsage(fewerBitsRule);
    for (const Path& input : given.operands)
        m_order.addInput(input);
    if (m_order.recipe.page > 1 &&
        std::ranges::any_of(m_order.images, [](const Path& path) { return cameraNumberOf(path).has_value(); }))
        throw Error::ofUsage("a camera has no page to start at. --frames N ends it");
    constexpr std::array ofBatches{"objects",     "values",        "verify", "repeat", "bits",    "format",
                                   "save-recipe", "keep-existing", "frames", "labels", "overlay", "truth"};
    if (m_probe.order &&
        (m_order.images.size() != 1 || m_order.allPages || m_order.allDevices ||
         std::ranges::any_of(ofBatches, [&](const char* name) { return given.options.contains(name); })))
        throw Error::ofUsage("--probe takes one page of one image, and gives only its values");
}

ExitStatus RunCommand::run() {
    if (m_probe.order)
        return m_probe.run(m_shared, m_order.images.front(), m_order.output, m_printsJson || m_printsJsonErrors);
    using enum BatchPrinter::Form;
    BatchPrinter printer(m_printsJsonErrors ? RowsWithErrors : m_printsJson ? Rows : Text, m_order.images.size());
    const BatchTotals totals = runBatch(m_order, m_shared.storage(), printer);
    printer.printTotal(totals);
    return totals.failed == 0 && totals.areTablesSaved ? ExitStatus::Success : ExitStatus::Failure;
}

std::unique_ptr<Command> makeRunCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace umatscope

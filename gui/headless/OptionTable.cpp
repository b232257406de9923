#include "gui/headless/OptionTable.h"

#include "gui/support/Format.h"

namespace umatscope {
namespace {

template <class Target, class Value>
bool store(Target& target, const std::optional<Value>& value) {
    if constexpr (std::is_same_v<Target, Value>)
        target = value.value_or(target);
    else
        target = value;
    return value.has_value();
}

template <class Target>
bool set(Target& target, const Target& value) {
    target = value;
    return true;
}

std::optional<double> number(const QString& text) {
    return parseNumber(text, QLocale::c());
}

std::optional<int> whole(const QString& text, int lowest, int highest = INT_MAX) {
    bool isNumber = false;
    const int value = text.toInt(&isNumber);
    return isNumber && value >= lowest && value <= highest ? std::optional(value) : std::nullopt;
}

bool vectorWidth(Options& options, const QString& text) {
    return std::ranges::count(vectorWidths, text.toInt()) > 0 &&
           store(options.recipe.launch.vectorWidth, whole(text, 1));
}

bool thresh(Options& options, const QString& text) {
    options.recipe.method = findAutoMethod(text.toStdString());
    return options.recipe.method != nullptr || store(options.recipe.thresh, number(text));
}

bool region(Options& options, const QString& text) {
    const QStringList parts = text.split(',');
    const auto part = [&](int index, int lowest) { return whole(parts.value(index), lowest).value_or(-1); };
    const Rect rect{part(0, 0), part(1, 0), part(2, 1), part(3, 1)};
    options.recipe.region = rect;
    return parts.size() == 4 && std::min({rect.x, rect.y, rect.width, rect.height}) >= 0;
}

EditedKernel& kernelOf(Options& options) {
    return options.recipe.kernel ? *options.recipe.kernel : options.recipe.kernel.emplace();
}

bool storeFinite(double& target, const QString& text) {
    return store(target, number(text)) && std::isfinite(target);
}

QString methodNames() {
    QStringList names;
    for (const AutoMethod& method : autoMethods())
        names << qs(method.name);
    return names.join(", ");
}

bool localSize(Options& options, const QString& text) {
    return store(options.recipe.launch.local, parseSize(text));
}

} // namespace

QList<OptionSpec> optionTable() {
    using enum Command;
    using Text = const QString&;
    const QList<Command> onImage{Window, Run, Tune};
    const QList<Command> running{Window, Run, Tune, CacheCompare};
    const QList<Command> any{Window, Run, Tune, CacheList, CacheClear, CacheCompare, Devices};
    const QString decimal = "a number such as 127 or 0.5";
    // clang-format off
    return {
        {{"type"}, "TYPE", "binary, binary-inv, trunc, tozero or tozero-inv",
         "%values; also THRESH_BINARY and so on, or 0 to 4. Default: binary.", running,
         [](Options& o, Text v) { return store(o.recipe.type, parseThresholdType(v.toStdString())); }},
        {{"thresh"}, "VALUE", decimal + ", or a method (" + methodNames() + ")",
         "%values. Default: 100 on u8, else the middle of the data's range.", onImage, thresh},
        {{"region"}, "X,Y,W,H", "X,Y,WIDTH,HEIGHT in whole pixels",
         "Only these pixels choose thresh. The threshold still applies to the whole image.", {Window, Run}, region},
        {{"local"}, "METHOD", "mean, gaussian, niblack or sauvola",
         "A threshold for each pixel: %values.", {Window, Run},
         [](Options& o, Text v) { return o.recipe.isLocal = store(o.recipe.local.method, parseLocalMethod(v.toStdString())); }},
        {{"window"}, "N", "an odd number from 3 to 65535",
         "The side of the local square, %values. Default: 15.", {Window, Run},
         [](Options& o, Text v) { return store(o.recipe.local.window, whole(v, 1)) && isValidWindow(o.recipe.local.window); }},
        {{"offset"}, "VALUE", decimal,
         "Subtracted from the local mean or Gaussian. Default: 0.", {Window, Run},
         [](Options& o, Text v) { return storeFinite(o.recipe.local.offset, v); }},
        {{"k"}, "VALUE", decimal,
         "The weight of the spread in Niblack and Sauvola. Default: 0.2.", {Window, Run},
         [](Options& o, Text v) { return storeFinite(o.recipe.local.k, v); }},
        {{"maxval"}, "VALUE", decimal,
         "What the binary types write. Default: the depth's highest value, or 1 on floats.", onImage,
         [](Options& o, Text v) { return store(o.recipe.maxval, number(v)); }},
        {{"channel"}, "NAME", "grey, red, green, blue, alpha or all",
         "%values. Default: grey.", onImage,
         [](Options& o, Text v) { return store(o.recipe.channel, parseChannel(v.toStdString())); }},
        {{"page"}, "N", "a whole number from 1",
         "The page of a TIFF stack, from 1.", onImage,
         [](Options& o, Text v) { return store(o.recipe.page, whole(v, 1)); }},
        {{"stride"}, "N", "a whole number from 1 to 64",
         "Rows for each work-item, 1 to 64.", running,
         [](Options& o, Text v) { return store(o.recipe.launch.stride, whole(v, 1, maxStride)); }},
        {{"vector-width"}, "N", "1, 2, 4, 8 or 16",
         "Samples in each vector: %values.", running, vectorWidth},
        {{"local-size"}, "XxY", "a size such as 256x1",
         "The work-group, as %values. Left out, these three take the tuned value, else the device's "
         "default. \"tune\" keeps a given one fixed.", running, localSize},
        {{"kernel"}, "FILE", "a .cl file",
         "A .cl file to run in place of the built-in kernel, in a helper process.", onImage,
         [](Options& o, Text v) { return set(o.recipe.kernelFile, v); }},
        {{"build-options"}, "TEXT", "options such as \"-D N=4\"",
         "Extra build options for --kernel.", onImage,
         [](Options& o, Text v) { return set(kernelOf(o).options, v.simplified().toStdString()); }},
        {{"time-limit"}, "SECONDS", "a number above 0",
         "How long one launch of --kernel may take. Default: 10.", onImage,
         [](Options& o, Text v) { return storeFinite(kernelOf(o).timeLimit, v) && kernelOf(o).timeLimit > 0; }},
        {{"device"}, "DEVICE", "an index from \"umatscope devices\", part of a name, gpu, cpu or host",
         "%values. Default: a GPU, else any device.", any,
         [](Options& o, Text v) { return set(o.recipe.device, v); }},
        {{"cache-dir"}, "FOLDER", "a folder",
         "Holds program binaries and tuning results in place of the user's standard folders.", any,
         [](Options& o, Text v) { return set(o.cacheDir, v); }},
        {{"o", "output"}, "PATH", "a file or a folder",
         "Where \"run\" saves the result, or a folder for several.", {Run},
         [](Options& o, Text v) { return set(o.output, v); }},
        {{"repeat"}, "N", "a whole number from 1",
         "Run N times, each as a slider move does: look-up, launch, download.", {Run},
         [](Options& o, Text v) { return store(o.repeat, whole(v, 1)); }},
        {{"verify"}, "", "", "Compare with the host version. A difference is a failure.", {Run},
         [](Options& o, Text) { return set(o.verify, true); }},
        {{"full"}, "", "", "Make \"tune\" try the full grid.", {Tune},
         [](Options& o, Text) { return set(o.fullGrid, true); }},
        {{"forget"}, "", "", "Make \"tune\" remove the stored winner for such an image.", {Tune},
         [](Options& o, Text) { return set(o.forget, true); }},
        {{"json"}, "", "", "Print one JSON object a line.", any.mid(1),
         [](Options& o, Text) { return set(o.json, true); }},
        {{"h", "help"}, "", "", "Print this help."},
        {{"version"}, "", "", "Print the version."},
    };
    // clang-format on
}

} // namespace umatscope

#include "gui/model/CommandText.h"

#include "gui/support/Format.h"

#include <QRegularExpression>

namespace umatscope {
namespace {

QString quoted(QString word) {
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_./,+:-]+\z)");
    return harmless.match(word).hasMatch() ? word : "'" + word.replace('\'', R"('\'')") + "'";
}

} // namespace

QStringList programOptions(const Recipe& recipe) {
    QStringList words{"--type", qs(name(recipe.type))};
    if (recipe.launch.stride)
        words << "--stride" << QString::number(*recipe.launch.stride);
    if (recipe.launch.vectorWidth)
        words << "--vector-width" << QString::number(*recipe.launch.vectorWidth);
    if (recipe.launch.local)
        words << "--local-size" << QString("%1x%2").arg(recipe.launch.local->x).arg(recipe.launch.local->y);
    if (!recipe.device.isEmpty())
        words << "--device" << recipe.device;
    return words;
}

QString commandText(Recipe recipe, const Document& document) {
    if (recipe.isLocal)
        recipe.launch = {};
    QStringList words = QStringList{"umatscope", "run", document.path} + programOptions(recipe);
    const auto add = [&](const char* option, const QString& value) { words << option << value; };
    const auto addNumber = [&](const char* option, double value) { add(option, numberText(value, QLocale::c())); };
    const ThresholdParams params = recipe.paramsFor(document);

    if (recipe.isLocal) {
        add("--local", qs(name(recipe.local.method)));
        addNumber("--window", recipe.local.window);
        const bool spread = usesSpread(recipe.local.method);
        addNumber(spread ? "--k" : "--offset", spread ? recipe.local.k : recipe.local.offset);
    } else if (recipe.method != nullptr) {
        add("--thresh", qs(recipe.method->name));
        if (const auto& region = recipe.region)
            add("--region",
                QString("%1,%2,%3,%4").arg(region->x).arg(region->y).arg(region->width).arg(region->height));
    } else {
        addNumber("--thresh", params.thresh);
    }
    addNumber("--maxval", params.maxval);
    if (document.channel != Channel::Grey)
        add("--channel", qs(name(document.channel)));
    if (document.page > 1)
        addNumber("--page", document.page);

    if (recipe.kernel && !recipe.isLocal) {
        add("--kernel", recipe.kernelFile);
        if (!recipe.kernel->options.empty())
            add("--build-options", qs(recipe.kernel->options));
    }
    add("-o", document.resultName());
    std::ranges::transform(words, words.begin(), quoted);
    return words.join(' ');
}

} // namespace umatscope

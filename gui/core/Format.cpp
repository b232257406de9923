#include "gui/core/Format.h"

#include "engine/base/Text.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace umatscope {
namespace {

QString localised(const std::string& number, const QLocale& locale) {
    return qs(number).replace('.', locale.decimalPoint());
}

} // namespace

QString numberText(double value, const QLocale& locale) {
    return localised(fmt::format("{}", value), locale);
}

QString roundedText(double value, int digits) {
    return localised(fmt::format("{:.{}g}", value, digits), {});
}

QString sampleText(double value, Depth depth) {
    return depth == Depth::F32 ? localised(fmt::format("{}", saturate<float>(value)), {}) : numberText(value);
}

std::optional<double> parseNumber(QString text, const QLocale& locale) {
    text = text.trimmed().replace(QChar(0x2212), '-');
    static const QRegularExpression grouped(R"(^[+-]?[1-9]\d{0,2}\.\d{3}$)");
    if (locale.groupSeparator() == "." && grouped.match(text).hasMatch())
        return std::nullopt;
    bool isNumber = false;
    const double value = text.replace(locale.decimalPoint(), ".").toDouble(&isNumber);
    return isNumber && !std::isnan(value) ? std::optional(value) : std::nullopt;
}

QString decimalText(double value, int decimals, const QLocale& locale) {
    return localised(fmt::format("{:.{}f}", value, decimals), locale);
}

QString durationText(double ms, const QLocale& locale) {
    return localised(pointedDurationText(ms), locale);
}

QString contestText(const Contest& contest) {
    if (contest.verdict == Contest::Verdict::NoDifference)
        return qs(name(contest.verdict));
    return contest.verdict == Contest::Verdict::Faster
               ? decimalText(contest.baselineMs / contest.ms, 2) + " times as fast"
               : decimalText(contest.ms / contest.baselineMs, 2) + " times as slow";
}

QString sizeText(const WorkSize& size) {
    return QString("%1 × %2").arg(size.x).arg(size.y);
}

QString selectedText(double share) {
    const double percent = 100 * share;
    const double shown = share == 0 || share == 1 ? percent : std::clamp(percent, 0.1, 99.9);
    return (shown > percent ? "< " : shown < percent ? "> " : "") + decimalText(shown, 1) + " % selected";
}

QString throughputText(double gigabytesPerSecond) {
    return decimalText(gigabytesPerSecond, gigabytesPerSecond >= 100 ? 0 : gigabytesPerSecond >= 1 ? 1 : 2) + " GB/s";
}

QString countText(std::size_t count, const QString& noun) {
    return qs(counted(count, noun.toStdString()));
}

QString printedText(std::string_view printed, std::size_t most) {
    return qs(printed.substr(0, most)) +
           (printed.size() >= most ? qs("\n[Only the first " + byteText(most) + " are shown.]\n") : "");
}

QString sentence(QString text) {
    if (!text.isEmpty())
        text[0] = text[0].toUpper();
    return text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

QString asRichText(const QString& plain) {
    return "<p style=\"white-space: pre-wrap\">" + plain.toHtmlEscaped() + "</p>";
}

QString shortened(const QString& text, qsizetype length) {
    return text.size() > length ? text.left(length - 1) + "…" : text;
}

QString shortName(const DeviceInfo& device) {
    static const QRegularExpression noise(
        R"(^(pthread|basic|cpu)-([a-z0-9]+-)*|\((R|TM|tm)\)|\b(CPU|Processor|\d+-Core)\b|@ *[\d.]+ *GHz|\([^()]*(LLVM|DRM)[^()]*\))");
    const QString name = qs(device.name).remove(noise).simplified();
    const QString driver = !device.isPocl() ? "" : device.name.starts_with("basic") ? " (PoCL, one core)" : " (PoCL)";
    return (name.isEmpty() ? qs(device.name) : name) + driver;
}

} // namespace umatscope

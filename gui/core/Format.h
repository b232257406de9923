#pragma once

#include "engine/base/Contest.h"
#include "engine/base/Files.h"
#include "engine/image/Shape.h"
#include "engine/ocl/DeviceInfo.h"
#include "engine/trace/Launch.h"

#include <QLocale>
#include <QString>

namespace umatscope {

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For showing. Bytes that are not UTF-8 do not survive it.
inline QString pathText(const Path& path) {
    return qs(path.string());
}

inline Path toPath(const QString& text) {
    return text.toStdString();
}

/// The shortest text that reads back as the same number, with no group separators.
QString numberText(double value, const QLocale& locale = {});

/// Like numberText, but with at most so many significant digits.
QString roundedText(double value, int digits);

/// Like numberText, but f32 samples get only the digits that a float has.
QString sampleText(double value, Depth depth);

/// Accepts a point or the locale's decimal separator. Refuses NaN, and whatever could be digit grouping.
std::optional<double> parseNumber(QString text, const QLocale& locale = {});

QString decimalText(double value, int decimals, const QLocale& locale = {});

/// With three significant digits, in µs, ms or s.
QString durationText(double ms, const QLocale& locale = {});

/// Such as "no difference" or "2.31 times as fast".
QString contestText(const Contest& contest);

QString sizeText(const WorkSize& size);

QString throughputText(double gigabytesPerSecond);

/// Such as "38.8 % selected", for a share from 0 to 1. Rounding never passes a few pixels off as none, or as all.
QString selectedText(double share);

/// Such as "1 program" or "2 programs".
QString countText(std::size_t count, const QString& noun);

/// A kernel's printf output, as far as `most` bytes, with a last line that says so if there was more.
QString printedText(std::string_view printed, std::size_t most);

/// With a capital first letter and a full stop.
QString sentence(QString text);

/// For tooltips and message boxes, which would otherwise take markup in a user's text for their own.
QString asRichText(const QString& plain);

/// Cuts a text that would fill the screen, as a define with a filter's weights does.
QString shortened(const QString& text, qsizetype length = 100);

/// Such as "NVIDIA H100 80GB HBM3" or "Intel Xeon (PoCL)": without trademark signs, clock rates and a driver's
/// prefixes.
QString shortName(const DeviceInfo& device);

} // namespace umatscope

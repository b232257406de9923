#pragma once

#include "engine/base/Statistics.h"
#include "engine/image/Image.h"

#include <QStringList>

#include <functional>
#include <vector>

namespace umatscope::test {

/// The median milliseconds of each contender. They are warmed up and then take turns, so that a change in the
/// machine's load touches all of them.
std::vector<double> race(const std::vector<std::function<void()>>& contenders);

/// Throws unless the images are equal. No figure is printed for a wrong result.
void requireSame(const Image& result, const Image& expected, const std::string& who);

/// Debian's build of OpenCV's codecs needs more libraries than a bundle can carry, so Python calls them.
QString runWithCv2(const char* script, const QStringList& arguments);

/// Noise that is smoothed with that sigma, plus fine noise. On u8 and f32 it lies around 100, with deviations of 40
/// and 8. On u16 all three are 200 times as large.
Image blobs(const Shape& shape, double sigma = 4);

/// Whether a row's title matches the regular expression in that environment variable. Without one, every title does.
bool isWanted(const QString& title, const char* variable = "UMATSCOPE_BENCH_ROWS");

/// Prints a Markdown table, a row at a time.
class Figures {
public:
    Figures(const QString& title, const QStringList& columns);
    static void row(const QStringList& cells);
};

QString timeText(double ms);
QString ratioText(double ratio);
QString shapeText(const Shape& shape);

} // namespace umatscope::test

#include "tests/bench/Measure.h"

#include "engine/base/Stopwatch.h"
#include "engine/platform/Error.h"
#include "gui/cli/Console.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"

namespace umatscope::test {

std::vector<double> race(const std::vector<std::function<void()>>& contenders) {
    constexpr int turns = 9;
    constexpr double turnMs = 40;
    for (const auto& contender : contenders)
        contender();
    std::vector<std::vector<double>> times(contenders.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            for (const Stopwatch spent; spent.ms() < turnMs;) {
                const Stopwatch call;
                contenders[i]();
                times[i].push_back(call.ms());
            }
        }
    }
    std::vector<double> medians;
    std::ranges::transform(times, std::back_inserter(medians), median);
    return medians;
}

void requireSame(const Image& result, const Image& expected, const std::string& who) {
    if (const std::size_t wrong = countDifferences(result, expected); wrong > 0)
        throw Error(who + " got " + std::to_string(wrong) + " pixels wrong");
}

QString runWithCv2(const char* script, const QStringList& arguments) {
    static const QString python =
        runProgram("python3", {"-c", "import cv2"}).status == 0 ? "python3" : "/usr/bin/python3";
    const Finished run = runProgram(python, QStringList{"-c", QString("import cv2, sys, time\n") + script} + arguments);
    if (run.status != 0)
        throw Error(run.err.toStdString());
    return run.out.trimmed();
}

Image blobs(const Shape& shape, double sigma) {
    constexpr double finest = 4;
    const cv::Size size(shape.width, shape.height);
    cv::Mat smooth(cv::Size(cv::Size2d(size) * (finest / sigma)), CV_32F);
    cv::Mat noise(size, CV_32F);
    cv::RNG random(1);
    random.fill(smooth, cv::RNG::NORMAL, 0, 1);
    // Fine noise on wide slopes would make many objects out of few.
    random.fill(noise, cv::RNG::NORMAL, 100, sigma > finest ? 0 : 8);
    cv::GaussianBlur(smooth, smooth, {}, finest);
    cv::resize(smooth, smooth, size, 0, 0, cv::INTER_CUBIC);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(smooth, mean, deviation);
    const double gain = shape.depth == Depth::U16 ? 200 : 1;
    Image image(shape);
    cv::Mat pixels = toMat(image);
    cv::addWeighted(smooth, gain * 40 / deviation[0], noise, gain, 0, pixels, pixels.type());
    return image;
}

bool isWanted(const QString& title, const char* variable) {
    return title.contains(QRegularExpression(qEnvironmentVariable(variable)));
}

Figures::Figures(const QString& title, const QStringList& columns) {
    printLine("\n" + title + "\n");
    row(columns);
    printLine(QString("|---").repeated(columns.size()) + "|");
}

void Figures::row(const QStringList& cells) {
    printLine("| " + cells.join(" | ") + " |");
}

QString timeText(double ms) {
    return durationText(ms, QLocale::c());
}

QString ratioText(double ratio) {
    return QString::number(ratio, 'f', ratio >= 100 ? 0 : ratio >= 10 ? 1 : 2);
}

QString shapeText(const Shape& shape) {
    const QString size = shape.width == shape.height ? QString::number(shape.width) + "²"
                                                     : QString("%1 x %2").arg(shape.width).arg(shape.height);
    return size + ' ' + qs(name(shape.depth));
}

} // namespace umatscope::test

#include "tests/support/KernelForms.h"

#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"

#include <QRegularExpression>

namespace umatscope::test {

QStringList kernelForms() {
    QStringList names;
    for (const QRegularExpressionMatch& match : QRegularExpression(R"((?:kernel void|void kernel) (\w+)\()")
                                                    .globalMatch(contentOf(dataPath("kernels/forms.cl"))))
        names << match.captured(1);
    return names;
}

Image expectedOfForm(const QString& form, const Image& colours) {
    cv::Mat result;
    cv::cvtColor(toMat(colours), result, cv::COLOR_RGB2GRAY);
    std::vector<cv::Mat> planes;
    cv::split(toMat(colours), planes);
    if (form.startsWith("negative"))
        result = 255 - result;
    else if (form.startsWith("mirror"))
        cv::flip(result.clone(), result, 1);
    else if (form.startsWith("cycle"))
        cv::merge(std::vector{planes[1], planes[2], planes[0]}, result);
    else
        result = planes[2];
    return fromMat(result);
}

Image neighbourSums(const Image& grey, int radius) {
    cv::Mat sums;
    cv::boxFilter(toMat(grey), sums, CV_32S, {2 * radius + 1, 2 * radius + 1}, {-1, -1}, false, cv::BORDER_REPLICATE);
    return fromMat(sums);
}

Image aboveMeanSum(const Image& grey, int radius) {
    const Image sums = neighbourSums(grey, radius);
    return fromMat(toMat(sums) > std::floor(cv::sum(toMat(sums))[0] / static_cast<double>(grey.shape().pixels())));
}

} // namespace umatscope::test

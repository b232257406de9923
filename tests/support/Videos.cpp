#include "tests/support/Videos.h"

#include "engine/platform/Error.h"
#include "tests/support/Cli.h"

namespace umatscope::test {

void runFfmpeg(const QString& options) {
    if (const Finished run = runProgram("ffmpeg", ("-y -v error " + options).split(' ', Qt::SkipEmptyParts));
        run.status != 0)
        throw Error(run.err.toStdString());
}

QString makeVideo(const Scratch& scratch, const QString& name, const QString& options, const QString& source) {
    runFfmpeg("-f lavfi -i " + source + ' ' + options + ' ' + scratch.path(name));
    return scratch.path(name);
}

QByteArray framesByFfmpeg(const QString& path, const QString& pixelFormat) {
    runFfmpeg("-i " + path + " -fps_mode passthrough -f rawvideo -pix_fmt " + pixelFormat + ' ' + path + ".raw");
    return contentOf(path + ".raw");
}

QList<double> timesByFfprobe(const QString& path) {
    QList<double> times;
    for (const QString& line :
         runProgram("ffprobe", {"-v", "error", "-show_entries", "frame=best_effort_timestamp_time", "-of",
                                "default=nw=1:nk=1", path})
             .out.split('\n', Qt::SkipEmptyParts))
        times << line.toDouble();
    return times;
}

QByteArray bytesOf(const Image& image) {
    QByteArray bytes;
    for (int y = 0; y < image.height(); ++y)
        bytes.append(reinterpret_cast<const char*>(image.rowData(y)), static_cast<qsizetype>(image.shape().rowBytes()));
    return bytes;
}

} // namespace umatscope::test

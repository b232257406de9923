#pragma once

#include "tests/support/Fixtures.h"

namespace umatscope::test {

/// Runs the command ffmpeg with those options, which have spaces between them. Throws if it fails.
void runFfmpeg(const QString& options);
/// FFmpeg's moving test picture, through those options, in a new file.
QString makeVideo(const Scratch& scratch, const QString& name, const QString& options = {},
                  const QString& source = "testsrc2=size=96x64:rate=25:duration=2");
/// The frames of a file, as FFmpeg's own command gives them in that pixel format.
QByteArray framesByFfmpeg(const QString& path, const QString& pixelFormat);
QList<double> timesByFfprobe(const QString& path);
QByteArray bytesOf(const Image& image);

} // namespace umatscope::test

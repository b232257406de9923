#pragma once

#include <QList>
#include <QString>

#include <cstdint>
#include <functional>
#include <tiffio.h>

namespace umatscope::test {

/// One page for writeTestTiff. The numbers are libtiff's constants.
struct TiffPage {
    int width = 37;
    int height = 21;
    int samples = 1;
    int bits = 8;
    int sampleFormat = 1;
    int photometric = 1;
    int compression = 1;
    int predictor = 1;
    int orientation = 1;
    int subfileType = 0;
    bool tiled = false;
    bool planar = false;
    QList<std::uint16_t> extraSamples;
    /// Red, then green, then blue.
    QList<std::uint16_t> palette;
    /// The bits of each stored sample.
    std::function<std::uint64_t(int x, int y, int sample)> stored;
    /// Sets further tags.
    std::function<void(TIFF*)> tags;
};

/// `mode` is libtiff's, such as "wb" for big-endian or "w8" for BigTIFF.
void writeTestTiff(const QString& path, const QList<TiffPage>& pages, const char* mode = "w");

} // namespace umatscope::test

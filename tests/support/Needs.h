#pragma once

#include <QMap>
#include <QStringList>

namespace umatscope::test {

// Some tests need more than the bundle and an OpenCL device. They fail without it, unless `umatscope-tests --runnable`
// leaves them out.

enum class Need : std::uint8_t { Ffmpeg, Oclgrind, Pocl, Compiler, Python };

/// Such as "FFmpeg".
QString name(Need need);

/// The names of those that this machine does not meet.
QStringList unmetNeeds();

/// By "Suite" or "Suite::function".
const QMultiMap<QString, Need>& needsOfTests();

/// Tells a suite the names of the needs whose rows it is to leave out, with a semicolon between them.
inline constexpr const char* unmetNeedsVariable = "UMATSCOPE_TEST_UNMET_NEEDS";
inline constexpr const char* leftOutPrefix = "Left out for want of ";

/// For a row of a test's data: whether it is to be left out. It then prints a line that names it.
bool leavesOut(const QString& row, Need need);

} // namespace umatscope::test

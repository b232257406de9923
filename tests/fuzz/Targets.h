#pragma once

#include <string_view>

namespace umatscope::test {

/// Throws std::logic_error, naming the promise, unless it holds.
void require(bool holds, const char* promise);

/// Feeds the bytes to these parsers of our own: PGM/PPM, TIFF sample unpacking, Exif, the descriptions of
/// ImageJ, OME and GDAL, cache entries, kernel sources, build logs, records, areas, and the bodies of snapshots and
/// captures. A parser may refuse them. Throws std::logic_error if one accepts them and then breaks a promise. Tells
/// whether the PGM/PPM or the cache entry parser accepted them.
bool exerciseParsers(std::string_view bytes);

/// The same for one parser, such as "snapshot", so that a slow one does not hold up the fuzzing of the others. Only
/// this function reaches "directives", "dry-run", "orders", "note" and "setting".
bool exerciseParser(std::string_view name, std::string_view bytes);

} // namespace umatscope::test

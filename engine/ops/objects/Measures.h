#pragma once

#include "engine/ops/Measurand.h"
#include "engine/ops/Parameter.h"
#include "engine/ops/Table.h"

namespace umatscope {

// The columns beyond those of an Object. The host works them out from an object's runs, when its row is read.

namespace key {
inline constexpr Key<std::string> measure{"measure"}, measureIn{"measure-in"};
} // namespace key

/// Those that `measure` can name.
std::vector<std::string> measureNames();
Parameter measureParameter();
Parameter measureInParameter();

/// What those two ask for: the measures, the two columns of each channel, and then the calibrated lengths.
std::vector<std::string> columnsAskedBy(const Values& values);
/// Whether an Object has it, or `withColumns` can add it.
bool isColumn(std::string_view name);
/// The CHANNEL of mean_CHANNEL and sum_CHANNEL. Empty for other columns.
std::string channelOfColumn(std::string_view name);
bool isCalibrated(std::string_view column);
/// Whether any of them needs the measurand's grey.
bool needGrey(const std::vector<std::string>& columns);

/// For a table with its runs. Without a pixel size, calibrated columns hold NaN. Throws Error for a missing channel.
Table withColumns(Table table, const std::vector<std::string>& columns, const Measurand& measurand);

} // namespace umatscope

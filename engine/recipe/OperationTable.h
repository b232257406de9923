#pragma once

#include "engine/cache/ProgramWriter.h"
#include "engine/chain/Chain.h"
#include "engine/ops/Operation.h"

#include <span>

namespace umatscope {

/// Every operation. Options, controls, exports and tests all follow this table.
const std::vector<std::reference_wrapper<const Operation>>& operations();

/// Null if there is none of that name.
const Operation* findOperation(std::string_view name, std::optional<Stage> stage = {});

/// The parameters of the Choose, Select and Measure operations, which share one set of names. Each stands once, as the
/// first operation has it, in an order that agrees with every operation's own.
const std::vector<const Parameter*>& selectionParameters();

/// Throws if there is none of that name.
const Parameter& selectionParameter(std::string_view name);

/// Whether giving the option of that name asks for an operation.
bool isTrigger(std::string_view name);

/// The values of a chain that have options of their own: those of its chooser and selector, and the shared ones.
Values optionsOf(const Chain& chain);

/// The chain with the chooser and the selector that such options ask for, and with their shared values. Of several
/// selections the last in the table is taken.
Chain selecting(const Values& options, Chain chain = {});

/// Makes the binaries of the operations' programs in another process. See CacheHooks::makeBinary.
ProgramWriter::BinaryMaker isolatedBinaryMaker();

} // namespace umatscope

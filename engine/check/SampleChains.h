#pragma once

#include "engine/chain/Chain.h"
#include "engine/check/Dice.h"

namespace umatscope {

// Chains for any operation, made from its parameters alone.

/// Under a simulator, numbers stay near their slider's lower end.
enum class Effort : bool { Tiny, Usual };

/// Enough variants to take every choice of every parameter once.
int variantsOf(const Operation& operation);

/// A chain that holds the operation, with every parameter set that applies. The variant decides the build options,
/// and the dice decide the rest.
Chain sampleChain(const Operation& operation, int variant, const StepInput& stepInput, Dice& dice,
                  Effort effort = Effort::Usual);

} // namespace umatscope

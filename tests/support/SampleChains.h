#pragma once

#include "tests/support/Fixtures.h"

namespace umatscope::test {

// Chains for any operation, made from its parameters alone.

/// Under a simulator, numbers stay near their slider's lower end.
enum class Effort : bool { Tiny, Usual };

/// Enough variants to take every choice of every parameter once.
int variantsOf(const Operation& operation);

/// A chain that holds the operation, with every parameter set that applies. The variant decides the build options,
/// and the dice decide the rest.
Chain sampleChain(const Operation& operation, int variant, const Subject& subject, Dice& dice,
                  Effort effort = Effort::Usual);

/// How the default device and the host disagree on a request, be it in pixels or in refusing it. Empty if they agree.
QString disagreement(Engine& engine, Request request);

} // namespace umatscope::test

#pragma once

namespace umatscope::test {

/// Runs every test whose needs this machine meets, with each suite in a process of its own, and names the others.
/// Gives whether all that ran have passed.
bool runRunnableTests();

} // namespace umatscope::test

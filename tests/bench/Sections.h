#pragma once

#include "tests/bench/Measure.h"
#include "tests/support/Fixtures.h"

namespace umatscope::test {

// The parts of the benchmark. Each prints its tables, and throws on a wrong result.

void benchThreshold(Rig& rig);
void benchDownload(Rig& rig);
void benchFrames(Rig& rig);
void benchMemory(Rig& rig);
void benchOpening(Rig& rig);
void benchRace(Rig& rig);
void benchFiles(Rig& rig);
void benchStreams(Rig& rig);
void benchStacks(Rig& rig);
void benchPanning(Rig& rig);
void benchCache(Rig& rig);
void benchTuning(Rig& rig);
void benchOtsu(Rig& rig);
void benchOptions(Rig& rig);
void benchPeers(Rig& rig);
void benchLocal(Rig& rig);
void benchSteps(Rig& rig);
void benchChain(Rig& rig);
void benchSplit(Rig& rig);
void benchLabelling(Rig& rig);
void benchEdited(Rig& rig);
void benchRemedies(Rig& rig);
void benchReplay(Rig& rig);
void benchWatching(Rig& rig);
void benchLive(Rig& rig);

} // namespace umatscope::test

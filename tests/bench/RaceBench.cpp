#include "engine/chain/Race.h"
#include "gui/core/Format.h"
#include "gui/core/files/LargeSamples.h"
#include "gui/core/text/RaceText.h"
#include "tests/bench/Measure.h"
#include "tests/bench/Sections.h"

namespace umatscope::test {

void benchRace(Rig& rig) {
    const Figures table("The race, from the host's pixels to a result there",
                        {"Image", "Chain", "Device", "Upload", "Kernels", "Download", "Total"});
    Engine engine(rig.scratch.storage());
    const Source source(largeSamples.front().open().read().image);
    for (const char* options : {"--thresh 100", "--before blur:2 --thresh otsu --after open:5"}) {
        Race race({source, recipeOf(options).chain});
        while (race.runNext(engine)) {
        }
        for (const Lap& lap : race.laps()) {
            if (!lap.failure.empty() || lap.report.comparison->difference.pixels > 0)
                throw Error("the race has a wrong result on " + lap.device.name);
            Figures::row({shapeText(source.image.shape()), options, racerName(lap.device), timeText(lap.uploadMs()),
                          timeText(lap.kernelsMs()), timeText(lap.downloadMs()), timeText(lap.totalMs())});
        }
    }
}

} // namespace umatscope::test

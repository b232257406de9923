#include "engine/tuning/CacheComparison.h"

#include "engine/base/ScopeExit.h"
#include "engine/platform/Error.h"
#include "engine/recipe/CommandText.h"

namespace umatscope {
namespace {

CacheLevel levelOf(const Json& run, const char* origin, const std::string& name, const std::string& meaning) {
    if (run["program"].is_null())
        throw Error("the comparison needs an OpenCL device, and the host version has no programs");
    if (run["program"]["origin"] != origin)
        throw Error("the comparison failed: the level \"" + name + "\" could not be set up");
    const Json& ms = run["ms"];
    return {name, meaning, ms["build"].get<double>() + ms["launch"].get<double>() + ms["download"].get<double>(),
            ms["build"].get<double>()};
}

} // namespace

CacheComparison CacheComparison::measure(const Recipe& recipe, const std::string& image, const RunProduct& runProduct) {
    const Path folder = makeTemporaryFolder("umatscope-compare-");
    const ScopeExit removeFolder([&] {
        std::error_code ignored;
        remove_all(folder, ignored);
    });
    const auto run = [&](const char* ours, const char* drivers) {
        // The self-test's compile would warm the driver up before the cold level is timed.
        std::map<std::string, std::string> variables{{"XDG_CACHE_HOME", (folder / drivers).string()},
                                                     {"UMATSCOPE_SKIP_SELF_TEST", "1"}};
        for (const char* name : driverCacheVariables)
            variables[name] = (folder / drivers).string();
        std::vector<std::string> arguments{
            "run", image, "--json", "--repeat", "2", "--cache-dir", (folder / ours).string()};
        std::ranges::move(programOptions(recipe), std::back_inserter(arguments));
        try {
            return runProduct(arguments, variables);
        } catch (const Error& error) {
            throw Error(std::string("the comparison failed: ") + error.what());
        }
    };

    const Json cold = run("ours", "driver").at(0);
    std::vector levels{levelOf(cold, "compiled", "cold", "both caches empty")};
    levels.push_back(levelOf(run("ours-empty", "driver").at(0), "compiled", "driver", "the driver's cache only"));
    const std::vector<Json> warm = run("ours", "driver-empty");
    levels.push_back(levelOf(warm.at(0), "disk", "disk", "our disk cache only"));
    levels.push_back(levelOf(warm.at(1), "memory", "memory", "our memory cache"));
    return {cold["device"], levels};
}

} // namespace umatscope

#include "engine/watch/Supervisor.h"

#include "engine/base/Text.h"
#include "engine/capture/CaptureFile.h"
#include "engine/files/FilePlan.h"
#include "engine/platform/Streams.h"
#include "engine/platform/System.h"
#include "engine/watch/Replacing.h"
#include "engine/watch/Ring.h"
#include "engine/watch/live/Settings.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "engine/watch/snapshot/SnapshotSaver.h"
#include "engine/watch/trials/TrialRun.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace umatscope {
namespace {

/// Beside the program in a build, and under lib/ once installed.
Path findLayer() {
    const Path folder = thisProgram().parent_path();
    const Path built = folder / thisSystem.layerFile;
    const Path installed = folder.parent_path() / "lib/umatscope" / built.filename();
    if (!exists(built) && !exists(installed))
        throw Error("cannot watch, since the layer " + installed.string() + " is missing");
    if (folder.string().find(thisSystem.listSeparator) != std::string::npos)
        throw Error(fmt::format("cannot watch from {}, since OPENCL_LAYERS cannot hold a name with a {}",
                                folder.string(), thisSystem.listSeparator == ':' ? "colon" : "semicolon"));
    return exists(built) ? built : installed;
}

/// The folder that holds our own copy of the Python package: in a build, or beside the installed layer.
Path packageFolder(const Path& layer) {
    const Path installed = layer.parent_path() / "package";
    return exists(installed) ? installed : layer.parent_path().parent_path() / "python";
}

/// The user's own layers stay. Ours comes last, which is nearest to the program.
std::string layersWith(const Path& layer) {
    const char* given = std::getenv("OPENCL_LAYERS");
    std::vector<std::string> layers = split(given != nullptr ? given : "", thisSystem.listSeparator);
    std::erase_if(layers, [&](const Path& other) { return other.filename() == layer.filename(); });
    layers.push_back(nameForLoaders(layer));
    return join(layers, {&thisSystem.listSeparator, 1});
}

/// Python gets a copy of the hook, since it writes its caches beside it.
std::string pythonPathWithHook(const Path& layer, const WatchFolder& folder) {
    const Path hook = folder.path() / "python";
    std::error_code ignored;
    copy(layer.parent_path() / "python", hook, std::filesystem::copy_options::recursive, ignored);
    const char* given = std::getenv("PYTHONPATH");
    return hook.string() + (given != nullptr && *given != 0 ? thisSystem.listSeparator + std::string(given) : "");
}

} // namespace

Supervisor::Supervisor(const WatchFolder& folder, SignalRelay& relay, const WatchOrder& order, const Path& record,
                       Audience audience)
    : m_folder(folder), m_relay(relay), m_audience(audience), m_layer(findLayer()), m_state{order},
      m_captures(folder, order), m_collector(folder.spools()) {
    FilePlan plan;
    for (const Path word : order.command) {
        if (std::error_code ignored; exists(word, ignored))
            plan.reads(word, "the command's own file");
    }
    for (const Path& file : order.replacementFiles)
        plan.reads(file, "the replacement");
    const bool isFile = !record.empty() && !namesStandardOutput(record.string());
    if (isFile)
        plan.writesData(record, "the record", DataFile::Record);
    for (const CaptureOrder& capture : order.captures)
        plan.writesData(capture.file, "the capture", DataFile::Capture);
    plan.writesData(order.snapshot.file, "the snapshot", DataFile::Snapshot);
    const bool takesSnapshot = order.snapshot.frame > 0;
    if (takesSnapshot && !isWritable(linkTarget(wholePath(order.snapshot.file)).parent_path()))
        throw Error(fmt::format("cannot write the snapshot {}: {}", order.snapshot.file, systemErrorText()));

    m_state.record = isFile ? wholePath(record) : folder.temporaryRecord();
    if (!record.empty())
        m_records.emplace_back(isFile ? m_state.record : record, false);
    if (takesSnapshot || (audience != Audience::Nobody && !isFile))
        m_records.emplace_back(folder.temporaryRecord(), true);
}

Spawn Supervisor::spawnOfProgram() const {
    Spawn spawn{.command = m_state.order.command,
                .environment = {{"OPENCL_LAYERS", layersWith(m_layer)},
                                {spoolVariable, m_folder.spools().string()},
                                {watchFolderVariable, std::nullopt}},
                .blockedSignals = m_relay.usuallyBlocked()};
    spawn.environment.merge(secondWayIn(m_layer));
    spawn.environment.merge(m_captures.environment());
    const WatchOrder& order = m_state.order;
    spawn.environment[layerVariable] = m_layer.string();
    spawn.environment["PYTHONPATH"] = pythonPathWithHook(m_layer, m_folder);
    spawn.environment[trialsVariable] =
        order.skipsTrials ? std::nullopt : std::optional<std::string>(order.comparesWithMat ? trialsAgainstMat : "1");
    create_directory(m_folder.kept());
    spawn.environment[snapshotVariable] =
        order.snapshot.frame > 0 ? std::optional(std::to_string(order.snapshot.frame)) : std::nullopt;
    create_directory(m_folder.pictures());
    // Only with the original's source can its arguments be compared.
    if (!order.replacements.empty())
        spawn.environment["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
    if (m_state.order.emptiesCache) {
        create_directory(m_folder.path() / "opencv-cache");
        spawn.environment["OPENCV_OPENCL_CACHE_DIR"] = (m_folder.path() / "opencv-cache").string();
    }
    return spawn;
}

void Supervisor::giveOrders(Spawn& spawn) {
    const WatchOrder& order = m_state.order;
    spawn.environment[ordersVariable] = std::nullopt;
    if (!m_hasWindow && order.replacements.empty() && order.settings.empty())
        return;
    for (const Path& folder : {m_folder.matches(), m_folder.notes(), m_folder.repeats()})
        create_directory(folder);
    m_folder.changeOrders([&](Orders& orders) {
        orders.hasWindow = m_hasWindow;
        if (!order.replacements.empty())
            orders.replacements = order.replacements;
        orders.settings.insert(orders.settings.end(), order.settings.begin(), order.settings.end());
        for (std::uint32_t number = 0; Setting & setting : orders.settings)
            setting.number = ++number;
        m_firstSettings = orders.settings;
    });
    spawn.environment[ordersVariable] = m_folder.ordersFile().string();
}

/// However the window has ended, the program goes on as its command line has it.
void Supervisor::restoreValues() {
    if (!m_hasWindow || !m_folder.isAlone())
        return;
    m_hasWindow = false;
    m_folder.changeOrders([this](Orders& orders) { orders.dropWindow(m_state.order.settings); });
}

void Supervisor::start() {
    Spawn spawn = spawnOfProgram();
    giveOrders(spawn);
    std::vector<Handle> ends;
    if (m_audience != Audience::Nobody) {
        adoptOrphans();
        // Two streams that lead to one place share a tap, which keeps their order.
        const bool isOnePlace = areStreamsJoined() || m_audience == Audience::WindowAlone;
        for (const int stream : {standardOutput, standardError}) {
            const bool asTerminal = m_audience == Audience::WindowAlone || isTerminal(stream);
            if (ends.empty() || !isOnePlace)
                ends.push_back(m_taps.emplace_back(stream, m_folder.output(), asTerminal).takeProgramsEnd());
            spawn.streams[stream] = ends.back().get();
        }
    }
    m_program.emplace(spawn);
}

const WatchState& Supervisor::run(const std::function<void(const std::string&)>& tell) {
    try {
        start();
    } catch (const Error& error) {
        m_state.hasEnded = true;
        m_state.status = WatchState::cannotStart;
        m_state.ending = error.what();
        return m_state;
    }
    m_state.hasStarted = true;
    m_state.originMs = m_collector.originMs();
    for (RecordWriter& record : m_records)
        record.begin();
    publish(tell);
    follow(tell);
    conclude();
    if (!m_state.order.skipsTrials)
        runTrials(tell);
    m_state.hasEnded = true;
    for (const RecordWriter& record : m_records) {
        if (!record.failure().empty())
            m_state.notices.push_back(record.failure());
    }
    if (m_state.order.snapshot.frame > 0)
        saveSnapshot(m_folder, m_summary.profile(), m_collector.originMs(), m_state);
    return m_state;
}

void Supervisor::publish(const std::function<void(const std::string&)>& tell) const {
    try {
        if (m_audience != Audience::Nobody)
            m_folder.publish(m_state);
    } catch (const Error& error) {
        tell(error.what());
    }
}

void Supervisor::follow(const std::function<void(const std::string&)>& tell) {
    constexpr std::size_t busyBytes = 1 << 20;
    std::optional<Stopwatch> sinceEnd;
    bool hasTold = false;
    for (bool isBusy = false;;) {
        const bool isAskedToEnd =
            m_relay.relay(std::chrono::milliseconds(isBusy ? 0 : 20), sinceEnd ? 0 : m_program->id());
        obeyStops();
        restoreValues();
        if (isAskedToEnd || m_stopsObeyed > 0)
            m_collector.noteStopped();
        if (!sinceEnd && m_program->poll())
            sinceEnd.emplace();
        const std::size_t swaps = m_state.swaps.size();
        isBusy = collect(false) > busyBytes;
        if (m_captures.saveArrived(m_state) || m_state.swaps.size() > swaps)
            publish(tell);
        if (!sinceEnd)
            continue;
        const bool isOver = !m_collector.hasRunningProcess() && std::ranges::all_of(m_taps, &OutputTap::isDone);
        const bool isLate = sinceEnd->ms() > 1000;
        if (isOver || (isAskedToEnd && sinceEnd->ms() > 100) || (isLate && m_stopsObeyed > 1))
            return;
        if (isLate && !std::exchange(hasTold, true))
            tell("The program has ended, and a child of it is still being watched. Ctrl+C ends the watch.");
    }
}

void Supervisor::obeyStops() {
    if (m_audience == Audience::Nobody || m_folder.stopsAsked() <= m_stopsObeyed)
        return;
    endDescendants(m_stopsObeyed++ > 0);
}

void Supervisor::record(const std::string& lines) {
    for (RecordWriter& record : m_records)
        record.append(lines);
    m_parser.feed(lines, [this](const Event& event) { m_summary.add(event); });
}

void Supervisor::runTrials(const std::function<void(const std::string&)>& tell) {
    const std::uintmax_t stopsBefore = m_folder.stopsAsked();
    TrialRun trials(m_folder, m_summary.profile(), m_state.order.comparesWithMat, packageFolder(m_layer),
                    m_relay.usuallyBlocked());
    if (trials.isRunning()) {
        m_state.isTrying = true;
        publish(tell);
        tell("The program has ended. Other forms of its calls are being tried, and Ctrl+C skips that.");
    }
    while (trials.isRunning()) {
        if (m_relay.relay(std::chrono::milliseconds(20), 0) || m_folder.stopsAsked() > stopsBefore)
            trials.stop();
    }
    m_state.isTrying = false;
    record(trials.recordLines(m_summary.endMs()));
    std::error_code ignored;
    remove_all(m_folder.kept(), ignored);
}

std::size_t Supervisor::collect(bool isLast) {
    const std::string lines = m_collector.collect(isLast);
    record(lines);
    std::ranges::move(m_collector.takeSwaps(), std::back_inserter(m_state.swaps));
    return lines.size();
}

void Supervisor::conclude() {
    collect(true);
    m_summary.finish();
    m_captures.giveUp(m_state, m_summary.kernels());
    std::ranges::move(replacementNotices(m_state, m_summary.kernels()), std::back_inserter(m_state.notices));
    std::ranges::move(settingNotices(m_firstSettings, m_folder.matches()), std::back_inserter(m_state.notices));
    const Ending ending = *m_program->poll();
    m_state.status = ending.status;
    m_state.ending = !ending.cause.empty() && m_collector.wasStopped() ? "was stopped"
                     : !ending.cause.empty() ? fmt::format("was ended by {} ({})", ending.cause, ending.causeName)
                                             : fmt::format("ended with status {}", ending.status);
    m_state.layerUse = exists(Path(m_folder.spools().string() + std::string(openCvMarkFile))) ? LayerUse::LoadedByOpenCv
                       : m_collector.hasSeenProcess()                                         ? LayerUse::Loaded
                                                                                              : LayerUse::None;
    if (m_state.order.comparesWithMat && !m_summary.profile().hasScriptCalls())
        m_state.notices.emplace_back(
            "Nothing was repeated on a Mat, since that needs a Python program that calls cv2.");
    if (const int count = m_collector.unwatchedProcesses(); count > 0)
        m_state.notices.push_back(fmt::format("{} of the processes could not be recorded. Each needs {} in {}.", count,
                                              byteText(Ring::capacity), m_folder.path().parent_path().string()));
}

} // namespace umatscope

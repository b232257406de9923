#include "engine/watch/WatchFolder.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/platform/SharedFile.h"

#include <fstream>

namespace umatscope {
namespace {

constexpr std::string_view folderPrefix = "umatscope-watch-";

} // namespace

WatchFolder::WatchFolder(Path path)
    : m_path(path.empty() ? makeTemporaryFolder(folderPrefix) : std::move(path)), m_presence(m_path / "users") {
    // Whatever is joined gets removed in the end, so it must be a folder of ours.
    if (!m_path.filename().string().starts_with(folderPrefix) || !m_presence)
        throw Error("cannot use " + m_path.string() + " as the folder of a watch");
    create_directory(spools());
}

WatchFolder::~WatchFolder() {
    // Windows removes no file that is mapped.
    m_board.reset();
    if (std::error_code ignored; m_presence.leave())
        remove_all(m_path, ignored);
}

void WatchFolder::publish(const WatchState& state) const {
    std::vector<std::string> replacementFiles;
    std::ranges::transform(state.order.replacementFiles, std::back_inserter(replacementFiles),
                           [](const Path& file) { return file.string(); });
    ByteWriter writer;
    writer(state.order.workingFolder.string(), state.order.emptiesCache, state.record.string(), state.hasStarted,
           state.hasEnded, state.status, state.ending, state.layerUse, state.order.command, state.order.captures,
           state.captured, state.notices, state.order.comparesWithMat, state.order.snapshot, state.snapshot,
           state.swaps, state.order.replacements, replacementFiles, state.order.skipsTrials, state.isTrying,
           state.order.settings, state.originMs);
    saveAtomically(m_path / "state", writer.bytes());
}

std::optional<WatchState> WatchFolder::state() const {
    const std::optional<std::string> bytes = readFile(m_path / "state");
    if (!bytes)
        return std::nullopt;
    WatchState state;
    std::string workingFolder;
    std::string record;
    std::vector<std::string> replacementFiles;
    ByteReader reader(*bytes);
    reader(workingFolder, state.order.emptiesCache, record, state.hasStarted, state.hasEnded, state.status,
           state.ending, state.layerUse, state.order.command, state.order.captures, state.captured, state.notices,
           state.order.comparesWithMat, state.order.snapshot, state.snapshot, state.swaps, state.order.replacements,
           replacementFiles, state.order.skipsTrials, state.isTrying, state.order.settings, state.originMs);
    state.order.replacementFiles = {replacementFiles.begin(), replacementFiles.end()};
    state.order.workingFolder = workingFolder;
    state.record = record;
    return state;
}

OrderBoard& WatchFolder::board() const {
    if (!m_board)
        m_board = mapSharedFile(ordersFile().string(), sizeof(OrderBoard));
    if (!m_board)
        throw Error("cannot give the program its orders, which need " + byteText(sizeof(OrderBoard)) + " in " +
                    m_path.parent_path().string());
    return *static_cast<OrderBoard*>(m_board.get());
}

Orders WatchFolder::orders() const {
    return board().read(board().version()).value_or(Orders());
}

void WatchFolder::changeOrders(const std::function<void(Orders&)>& change) const {
    Orders changed = orders();
    change(changed);
    if (!board().post(changed))
        throw Error("the kernels that replace the program's may have " + byteText(OrderBoard::capacity) + " together");
}

void WatchFolder::askToStop() const {
    std::ofstream(m_path / "stops", std::ios::app) << '.';
}

std::uintmax_t WatchFolder::stopsAsked() const {
    std::error_code missing;
    const std::uintmax_t count = file_size(m_path / "stops", missing);
    return missing ? 0 : count;
}

} // namespace umatscope

#include "engine/watch/WatchFolder.h"

#include "engine/base/Bytes.h"

#include <fcntl.h>

#include <fstream>

namespace umatscope {
namespace {

Path makeFolder() {
    std::error_code status;
    std::string name = absolute(std::filesystem::temp_directory_path(status) / "umatscope-watch-XXXXXX");
    if (status || mkdtemp(name.data()) == nullptr)
        throw Error("cannot make a temporary folder: " + (status ? status.message() : systemErrorText()));
    return name;
}

} // namespace

WatchFolder::WatchFolder(Path path)
    : m_path(path.empty() ? makeFolder() : std::move(path)),
      m_lock(open((m_path / "users").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    struct flock shared {
        .l_type = F_RDLCK
    };
    // Whatever is joined gets removed in the end, so it must be a folder of ours.
    if (!m_path.filename().native().starts_with("umatscope-watch-") || fcntl(m_lock.get(), F_OFD_SETLK, &shared) != 0)
        throw Error("cannot use " + m_path.string() + " as the folder of a watch");
    create_directory(spools());
}

WatchFolder::~WatchFolder() {
    struct flock none {
        .l_type = F_UNLCK
    };
    fcntl(m_lock.get(), F_OFD_SETLK, &none);
    if (std::error_code ignored; isAlone())
        remove_all(m_path, ignored);
}

bool WatchFolder::isAlone() const {
    struct flock wanted {
        .l_type = F_WRLCK
    };
    return fcntl(m_lock.get(), F_OFD_GETLK, &wanted) == 0 && wanted.l_type == F_UNLCK;
}

void WatchFolder::publish(const WatchState& state) const {
    ByteWriter writer;
    writer(state.order.workingFolder.native(), state.order.emptiesCache, state.record.native(), state.hasStarted,
           state.hasEnded, state.status, state.ending, state.hasLoadedLayer, state.order.command, state.order.captures,
           state.captured, state.notices);
    saveAtomically(m_path / "state", writer.bytes());
}

std::optional<WatchState> WatchFolder::state() const {
    const std::optional<std::string> bytes = readFile(m_path / "state");
    if (!bytes)
        return std::nullopt;
    WatchState state;
    std::string workingFolder;
    std::string record;
    ByteReader reader(*bytes);
    reader(workingFolder, state.order.emptiesCache, record, state.hasStarted, state.hasEnded, state.status,
           state.ending, state.hasLoadedLayer, state.order.command, state.order.captures, state.captured,
           state.notices);
    state.order.workingFolder = workingFolder;
    state.record = record;
    return state;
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

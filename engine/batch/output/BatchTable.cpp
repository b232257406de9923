#include "engine/batch/output/BatchTable.h"

#include "engine/platform/Error.h"

namespace umatscope {

template <class Action>
void BatchTable::attempt(const Action& action) {
    try {
        if (!m_path.empty() && m_failure.empty())
            action();
    } catch (const Error& error) {
        m_failure = "cannot save " + m_path.string() + ": " + error.what();
    }
}

BatchTable::BatchTable(Path path, std::string_view heading) : m_path(std::move(path)) {
    attempt([&] { m_file.emplace(m_path); });
    add(heading);
    keep();
    if (!m_failure.empty())
        throw Error(m_failure);
}

void BatchTable::add(std::string_view rows) {
    attempt([&] {
        m_file->stream() << rows;
        m_file->flush();
    });
}

void BatchTable::keep() {
    attempt([&] { m_kept = m_file->stream().tellp(); });
}

void BatchTable::takeBack() {
    attempt([&] { m_file->cutAt(m_kept); });
}

std::string BatchTable::recover() {
    std::string failure = std::exchange(m_failure, {});
    if (!failure.empty())
        takeBack();
    return failure;
}

void BatchTable::retireOldFile() {
    if (std::error_code ignored; m_retired.empty() && exists(m_path, ignored))
        m_retired = setAside(linkTarget(m_path), "outdated");
}

void BatchTable::commit() {
    attempt([&] {
        m_file->sync();
        m_file->commit();
    });
    if (!m_failure.empty())
        throw Error(m_failure +
                    (m_retired.empty() ? "" : ". The table of the earlier results is now " + m_retired.string()));
    std::error_code ignored;
    remove(m_retired, ignored);
}

} // namespace umatscope

#pragma once

#include <QJsonObject>

namespace umatscope {

/// A JSON object in a file of ours, with its version under the key "format".
struct StoredJson {
    enum class State : std::uint8_t { Missing, Usable, Damaged, Newer };

    State state = State::Missing;
    /// Empty unless it is usable.
    QJsonObject object;

    static StoredJson read(const QString& path, int newestVersion);

    /// Creates the folder and replaces the file in one step. Throws Error if it cannot.
    static void write(const QString& path, int version, QJsonObject object);
};

} // namespace umatscope

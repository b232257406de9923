#pragma once

#include "gui/program/live/LiveValues.h"

namespace umatscope {

/// What writing the user's values into the program's source would do.
struct WritePlan {
    struct File {
        Path path;
        /// As the program has run it, and with the values.
        std::string original;
        std::string edited;
    };

    std::vector<File> files;
    /// The values that those files get.
    std::map<ControlKey, std::string> values;
    /// For the user: the changed lines, and why other values cannot be written.
    QString preview;
    /// The lines that have to be copied by hand.
    QStringList linesToCopy;
};

/// Writes the user's values into the source of a watched Python program.
class WriteBack : public QObject {
    Q_OBJECT

public:
    explicit WriteBack(LiveValues& values) : m_values(values) {}

    /// The controls whose values are not those in the source.
    std::vector<ControlKey> pending() const;
    /// `planned` or `failed` follows.
    void plan();
    /// Throws Error, and writes nothing, if one of the files has been edited since the program ran it.
    void write(const WritePlan& plan);
    /// The settings in force, without those that the source now has. Each follows its line through an edit of the file.
    /// `dropped` gets those whose lines cannot be found again.
    std::vector<Setting> settingsForNextRun(QStringList& dropped) const;

signals:
    void planned(const umatscope::WritePlan& plan);
    void failed(const QString& message);
    void written(std::size_t count);

private:
    std::optional<std::uint32_t> presentLineOf(const Setting& setting) const;
    void complete(WritePlan plan, const std::vector<ChangedValue>& changes, const Json& answer);

    LiveValues& m_values;
    std::map<ControlKey, std::string> m_writtenValues;
    std::map<Path, std::string> m_writtenTexts;
};

} // namespace umatscope

#include "engine/watch/record/RecordFile.h"

#include "engine/files/FilePlan.h"
#include "engine/platform/Error.h"
#include "engine/platform/Streams.h"
#include "engine/trace/TraceWriter.h"

#include <fmt/format.h>
#include <iostream>

namespace umatscope {

bool looksLikeRecord(const Path& path) {
    std::error_code ignored;
    return path.extension() == ".jsonl" || (is_regular_file(path, ignored) && std::ifstream(path).peek() == '{');
}

void copyRecord(const Path& from, const Path& to) {
    if (isSameFile(from, to))
        return;
    FilePlan().writesData(to, "the record", DataFile::Record);
    saveAtomically(to, [&](std::ostream& out) {
        if (FileReader file(from); file.sgetc() != EOF)
            out << &file;
    });
}

template <class Action>
auto RecordFile::naming(const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read the record {}: {}", m_path.string(), error.what()));
    }
}

RecordFile::RecordFile(Path path) : m_path(std::move(path)), m_file(naming([this] { return FileReader(m_path); })) {}

std::string_view RecordFile::read(std::uint64_t offset, std::size_t count) {
    m_buffer.resize(count);
    return {m_buffer.data(), m_file.readAt(offset, m_buffer)};
}

bool RecordFile::readMore(const RecordParser::Receiver& receive) {
    const std::string_view bytes = read(m_position, std::size_t{1} << 20);
    m_position += bytes.size();
    naming([&] { m_parser.feed(bytes, receive); });
    return !bytes.empty();
}

std::string RecordFile::finish(const RecordParser::Receiver& receive) {
    if (naming([&] { return m_parser.finish(receive); }))
        return {};
    return fmt::format("The record ends in the middle of line {}, which is left out.", m_parser.lines() + 1);
}

std::string RecordFile::readAll(const RecordParser::Receiver& receive) {
    while (readMore(receive)) {
    }
    return finish(receive);
}

EventDetails RecordFile::detailsOf(const Event& event) {
    return naming([&] { return RecordParser::detailsOf(read(event.offset, event.length)); });
}

void exportTrace(const Path& record, const Path& trace) {
    RecordFile file(record);
    const auto write = [&](std::ostream& out) {
        TraceWriter writer(out);
        file.readAll([&](const Event& event) {
            if (event.kind != Event::Kind::Trial)
                writer.add(event);
        });
        writer.finish();
    };
    if (namesStandardOutput(trace.string())) {
        write(std::cout);
        if (!std::cout.flush())
            throw Error("cannot write the trace: " + systemErrorText());
        return;
    }
    FilePlan plan;
    plan.reads(record, "the record");
    plan.writesData(trace, "the trace", DataFile::Trace);
    saveAtomically(trace, write);
}

} // namespace umatscope

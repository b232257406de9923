#include "engine/helper/Protocol.h"

#include "engine/base/Bytes.h"

namespace umatscope {
namespace {

// Each list of fields serves both directions, so that they cannot drift apart.

template <class Items, class Each>
void transferAll(ByteWriter& writer, const Items& items, const Each& each) {
    writer(items.size());
    std::ranges::for_each(items, each);
}

template <class Items, class Each>
void transferAll(ByteReader& reader, Items& items, const Each& each) {
    std::size_t count = 0;
    for (reader(count); count > 0; --count)
        each(items.emplace_back());
}

template <class Archive, class Job>
void transferJob(Archive& archive, Job& job) {
    archive(job.kind, job.flags, job.makesBinariesApart, job.deviceIdentity, job.cacheFolder, job.policy.memory,
            job.policy.disk, job.policy.driver, job.cacheGeneration, job.source);
    archive(job.shape.width, job.shape.height, job.shape.channels, job.shape.depth, job.params.type, job.params.thresh,
            job.params.maxval);
    archive(job.launch.stride, job.launch.vectorWidth, job.launch.local.x, job.launch.local.y);
    transferAll(archive, job.options, [&](auto& option) { archive(option); });
}

/// The details of that type, which reading first has to put there.
template <class Details>
const Details& detailsOf(const Event& event) {
    return std::get<Details>(event.details);
}

template <class Details>
Details& detailsOf(Event& event) {
    if constexpr (std::is_same_v<Details, Launch>)
        return event.details.emplace<Launch>(Launch{.local = WorkSize{}});
    else
        return event.details.emplace<Details>();
}

template <class Archive, class AnyEvent>
void transferEvent(Archive& archive, AnyEvent& event) {
    archive(event.kind, event.name, event.startMs, event.ms);
    if (event.kind == Event::Kind::Lookup) {
        auto& lookup = detailsOf<Lookup>(event);
        archive(lookup.kernel, lookup.origin, lookup.key, lookup.ms, lookup.compileMs, lookup.buildLog);
    } else if (event.kind == Event::Kind::Launch) {
        auto& launch = detailsOf<Launch>(event);
        auto& local = *launch.local;
        archive(launch.kernel, launch.global.x, launch.global.y, local.x, local.y, launch.hostMs, launch.kernelMs,
                launch.hidCompile);
        transferAll(archive, launch.arguments, [&](auto& argument) { archive(argument.name, argument.value); });
    }
}

template <class Archive, class Reply>
void transferReply(Archive& archive, Reply& reply) {
    archive(reply.kind, reply.unwrittenPixels, reply.binary, reply.error, reply.details.status, reply.details.options,
            reply.details.buildLog);
    for (auto* events : {&reply.events, &reply.storing})
        transferAll(archive, *events, [&](auto& event) { transferEvent(archive, event); });
    transferAll(archive, reply.notices, [&](auto& notice) { archive(notice); });
}

} // namespace

std::string HelperJob::encode() const {
    ByteWriter writer;
    transferJob(writer, *this);
    return writer.bytes();
}

HelperJob HelperJob::decode(std::string_view bytes) {
    HelperJob job;
    ByteReader reader(bytes);
    transferJob(reader, job);
    return job;
}

std::string HelperReply::encode() const {
    ByteWriter writer;
    transferReply(writer, *this);
    return writer.bytes();
}

HelperReply HelperReply::decode(std::string_view bytes) {
    HelperReply reply;
    ByteReader reader(bytes);
    transferReply(reader, reply);
    return reply;
}

} // namespace umatscope

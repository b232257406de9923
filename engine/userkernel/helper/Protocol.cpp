#include "engine/userkernel/helper/Protocol.h"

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
    archive(job.kind, job.flags, job.makesBinariesInHelper, job.deviceIdentity, job.cacheFolder, job.policy,
            job.cacheGeneration, job.plan, job.slot, job.inputSerial, job.view, job.wantsMedian, job.tolerance,
            job.followsInspection, job.isRival, job.size, job.rival, job.probe, job.trial, job.extents);
}

template <class Archive, class AnyEvent>
void transferEvent(Archive& archive, AnyEvent& event) {
    constexpr bool reads = !std::is_const_v<AnyEvent>;
    std::string name = reads ? "" : event.facts->name;
    Lookup lookup = !reads && event.lookup() != nullptr ? *event.lookup() : Lookup();
    Launch launch = !reads && event.launch() != nullptr ? *event.launch() : Launch();
    archive(event.kind, name, event.startMs, event.ms, lookup.kernel, lookup.origin, lookup.key, lookup.ms,
            lookup.compileMs, lookup.buildLog, launch.kernel, launch.global, launch.local, launch.hostMs,
            launch.kernelMs, launch.hidCompile, launch.arguments, launch.items, launch.program);
    if constexpr (reads)
        event = event.kind == Event::Kind::Build    ? Event::of(lookup, event.startMs)
                : event.kind == Event::Kind::Launch ? Event::of(launch, event.startMs)
                                                    : Event::of(event.kind, name, event.startMs, event.ms);
}

template <class Archive, class Reply>
void transferReply(Archive& archive, Reply& reply) {
    archive(reply.kind, reply.found, reply.kernels, reply.shape, reply.buffers, reply.contest, reply.probe,
            reply.search, reply.cost, reply.contents, reply.damage, reply.notices, reply.binary, reply.error,
            reply.details.status, reply.details.options, reply.details.buildLog);
    for (auto* events : {&reply.events, &reply.storing})
        transferAll(archive, *events, [&](auto& event) { transferEvent(archive, event); });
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

#include "engine/edited/Protocol.h"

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
    archive(job.deviceIdentity, job.cacheFolder, job.policy.memory, job.policy.disk, job.policy.driver,
            job.cacheGeneration, job.source);
    archive(job.shape.width, job.shape.height, job.shape.channels, job.shape.depth, job.params.type, job.params.thresh,
            job.params.maxval);
    archive(job.launch.stride, job.launch.vectorWidth, job.launch.local.x, job.launch.local.y);
    transferAll(archive, job.options, [&](auto& option) { archive(option); });
}

template <class Archive, class Reply>
void transferReply(Archive& archive, Reply& reply) {
    auto& [lookup, arguments, launch] = reply.run;
    archive(reply.kind, reply.uploadMs, reply.downloadMs, reply.storeMs, reply.error, reply.details.status,
            reply.details.options, reply.details.buildLog);
    archive(lookup.kernel, lookup.origin, lookup.key, lookup.ms, lookup.compileMs, lookup.buildLog);
    archive(launch.global.x, launch.global.y, launch.hostMs, launch.kernelMs, launch.hidCompile);
    transferAll(archive, arguments, [&](auto& argument) { archive(argument.name, argument.value); });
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

#include "engine/userkernel/helper/BinaryHelper.h"

#include "engine/userkernel/helper/HelperProcess.h"
#include "engine/userkernel/helper/Protocol.h"

namespace umatscope {

std::string binaryFromHelper(const ProgramKey& key, const std::string& flags, const std::stop_token& stop) {
    HelperProcess helper;
    helper.link().send(
        HelperJob{HelperJob::Kind::Binary, key.device, {.source = key.source, .options = {key.options}}, flags}
            .encode());
    while (!helper.link().waitForMessage(std::chrono::milliseconds(10))) {
        if (stop.stop_requested())
            throw Error("storing was stopped");
    }
    const std::optional<Link::Message> message = helper.link().receive();
    if (!message)
        throw Error("the process that makes binaries crashed (" + helper.causeOfDeath() + ")");
    HelperReply reply = HelperReply::decode(message->bytes);
    if (reply.kind != HelperReply::Kind::Done)
        throw Error(reply.error);
    return std::move(reply.binary);
}

} // namespace umatscope

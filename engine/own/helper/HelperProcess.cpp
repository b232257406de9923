#include "engine/own/helper/HelperProcess.h"

#include "engine/own/helper/Protocol.h"

namespace umatscope {

HelperProcess::HelperProcess(std::pair<Link, Handle> ends)
    : m_output(OwnRun::mostPrinted), m_link(std::move(ends.first)),
      m_process(
          {.command = {"umatscope", std::string(helperFlag)},
           .streams = {{standardOutput, m_output.takeWritingEnd().get()}, {Link::childsStream, ends.second.get()}},
           .isThisProgram = true}) {}

std::string HelperProcess::causeOfDeath() {
    const Ending& ending = m_process.kill();
    return ending.signal != 0 ? ending.signalName : "exit status " + std::to_string(ending.status);
}

} // namespace umatscope

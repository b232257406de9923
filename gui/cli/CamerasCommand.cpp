#include "engine/files/video/Video.h"
#include "engine/platform/Cameras.h"
#include "gui/cli/Command.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

class CamerasCommand : public Command {
public:
    Options options() override { return {jsonOption(m_printsJson)}; }

    ExitStatus run() override {
        const std::vector<CameraInfo> cameras = availableCameras();
        for (const auto& [number, name] : cameras) {
            const std::string address = "camera:" + std::to_string(number);
            const std::string mode = wantedCameraMode(number);
            m_printsJson ? printJson({{"camera", address}, {"name", name}, {"mode", textOrNull(mode)}})
                         : printLine(qs(address) + "  " + qs(name) + (mode.empty() ? "" : ", " + qs(mode)));
        }
        if (cameras.empty())
            printError("No camera was found.");
        return ExitStatus::Success;
    }

private:
    bool m_printsJson = false;
};

} // namespace

std::unique_ptr<Command> makeCamerasCommand() {
    return std::make_unique<CamerasCommand>();
}

} // namespace umatscope

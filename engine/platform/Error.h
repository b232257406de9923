#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace umatscope {

/// What an OpenCL failure adds to its message. Fields that do not apply are empty.
struct ErrorDetails {
    std::string status;
    std::string options;
    std::string buildLog;
    /// The device cannot do this job, but another one may.
    bool needsOtherDevice = false;
    /// What a user's kernel printed before it failed.
    std::string printed;
    /// A channel was asked for by a name that the file does not have.
    bool isUnknownChannel = false;
    /// The place of the step that has failed, among those of its chain that are on.
    std::optional<std::size_t> step;
    /// What was asked for is wrong in itself, whatever the files hold. A command then ends with status 2.
    bool isUsage = false;
    /// A sentence that names the option which helps. Only the command line shows it.
    std::string optionHint;
    /// The message without the advice at its end, for whoever follows that advice. Empty if it has none.
    std::string withoutAdvice;
    /// A helper process did not answer within its time limit.
    bool hasTimedOut = false;
    /// It comes from a user's kernel, whose author has to see it. So the run is not tried again on any device.
    bool isOfUserCode = false;
    /// A stored file is in a newer format than this release knows.
    bool isFromNewerRelease = false;
};

/// The one exception type of the engine. Its message is written for users and names the cause.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, ErrorDetails details = {})
        : std::runtime_error(message), m_details(std::move(details)) {}

    static Error from(const std::exception& exception) {
        if (const auto* error = dynamic_cast<const Error*>(&exception))
            return *error;
        return Error(dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? "not enough memory"
                                                                                : exception.what());
    }
    static Error ofUsage(const std::string& message) { return Error(message, {.isUsage = true}); }

    const ErrorDetails& details() const { return m_details; }

private:
    ErrorDetails m_details;
};

} // namespace umatscope

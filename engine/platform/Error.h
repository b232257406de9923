#pragma once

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
};

/// The one exception type of the engine. Its message is written for users and names the cause.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, ErrorDetails details = {})
        : std::runtime_error(message), m_details(std::move(details)) {}

    const ErrorDetails& details() const { return m_details; }

private:
    ErrorDetails m_details;
};

} // namespace umatscope

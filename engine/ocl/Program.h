#pragma once

#include "engine/ocl/Device.h"
#include "engine/ocl/KernelDescription.h"
#include "engine/trace/Launch.h"

#include <map>
#include <set>

namespace umatscope {

/// A program that is built for one device.
class Program {
public:
    struct EntryPoint {
        cl::Kernel handle;
        std::size_t groupLimit = 1;
        /// What one round of a work-item's loops took last time. A queued launch can outlive its program.
        std::shared_ptr<std::optional<double>> roundMs = std::make_shared<std::optional<double>>();
    };

    /// Both throw on failure, with the options and the build log.
    /// `flags` follow the options but stay out of errors, since they are ours and change no code.
    static Program compile(const Device& device, std::string_view source, const std::string& options,
                           const std::string& flags = {});
    static Program load(const Device& device, std::string_view binary, const std::string& options,
                        const std::string& flags = {}, std::vector<KernelDescription> described = {});

    const Device& device() const { return *m_device; }
    const std::string& buildLog() const { return m_buildLog; }
    /// Its key in the cache, which its launches carry. Empty for a program that is in none.
    const std::string& key() const { return m_key; }
    void setKey(std::string key) { m_key = std::move(key); }

    /// PoCL freezes the binary at the first query, so ask after the first launch, which adds to it.
    std::string binary() const;

    std::vector<std::string> kernelNames() const;

    /// The kernels whose arguments the driver describes, or has described before the program became a binary.
    const std::vector<KernelDescription>& descriptions();
    /// The entry point of that name, created at its first use.
    EntryPoint& entryPoint(const std::string& name);

    /// Records a launch, and tells whether it is the first of that entry point with that local size.
    bool noteLaunch(const std::string& name, const std::optional<WorkSize>& local);
    bool hasLaunched(const std::string& name, const std::optional<WorkSize>& local) const {
        return m_launched.contains({name, local.value_or(WorkSize{0, 0})});
    }

private:
    Program(const Device& device, cl::Program handle, const std::string& options, const std::string& flags = {});

    const Device* m_device;
    cl::Program m_handle;
    std::string m_buildLog;
    std::string m_key;
    std::vector<KernelDescription> m_descriptions;
    std::map<std::string, EntryPoint> m_entryPoints;
    std::set<std::pair<std::string, WorkSize>> m_launched;
};

} // namespace umatscope

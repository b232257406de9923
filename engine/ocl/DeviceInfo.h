#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

enum class DeviceKind : std::uint8_t { Gpu, Cpu, Other, Host };

std::string_view name(DeviceKind kind);

/// What only running a kernel can tell of a device.
struct DeviceTraits {
    /// It ends a work-item's loops after some thousand rounds, and reports success.
    bool capsLoops = false;
    /// Its profiling clock does not follow the work, so the host's stands in.
    bool hasFalseClock = false;

    bool operator==(const DeviceTraits&) const = default;
};

/// What is known of a device, free of OpenCL types. The default value describes the host version.
struct DeviceInfo {
    std::string name = "Host (no OpenCL)";
    DeviceKind kind = DeviceKind::Host;
    std::string platform;
    std::string platformVersion;
    std::string version;
    std::string driver;
    bool hasFp64 = true;
    int computeUnits = 1;
    std::uint64_t memoryBytes = 0;
    std::uint64_t maxAllocationBytes = 0;
    std::size_t maxWorkGroupSize = 1;
    std::string vendor;
    /// What the driver claims for each Depth, in their order.
    std::array<int, 7> preferredVectorWidths{};

    /// It takes floats nearer to zero than 1.2e-38 for zero.
    bool flushesDenormals = false;
    DeviceTraits traits;
    std::uint64_t localMemoryBytes = 0;

    /// What a user should know of it, in sentences.
    std::vector<std::string> remarks() const;

    /// Whether kernels should take the form in which one work-item does a whole group's work.
    bool prefersSerialWork() const { return kind == DeviceKind::Cpu && !traits.capsLoops; }
    bool isPocl() const { return platform == "Portable Computing Language"; }

    /// One line that differs wherever a program binary may not be shared.
    std::string identity() const;
};

/// The usable devices, with the host version last.
struct DeviceList {
    std::vector<DeviceInfo> devices;
    /// Why a device that the user may expect is missing, and what to do. Empty if all is well.
    std::string advice;

    /// The index for an index, part of a name, "gpu", "cpu" or "host". An empty selector means the first GPU,
    /// else the first device. Throws, listing the devices, if nothing matches.
    std::size_t find(std::string_view selector) const;
};

} // namespace umatscope

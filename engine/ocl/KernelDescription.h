#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace umatscope {

/// What clGetKernelArgInfo says of a kernel's arguments.
struct KernelDescription {
    struct Argument {
        std::string name;
        std::string type;
        /// OpenCL's own numbers for the three qualifiers.
        std::uint32_t address = 0;
        std::uint32_t access = 0;
        std::uint64_t typeQualifiers = 0;

        static void fields(auto& self, auto& archive) {
            archive(self.name, self.type, self.address, self.access, self.typeQualifiers);
        }
        bool operator==(const Argument&) const = default;
    };

    std::string name;
    std::vector<Argument> arguments;

    static void fields(auto& self, auto& archive) { archive(self.name, self.arguments); }
    bool operator==(const KernelDescription&) const = default;
};

} // namespace umatscope

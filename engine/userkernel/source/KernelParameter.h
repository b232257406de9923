#pragma once

#include "engine/trace/Launch.h"
#include "engine/userkernel/source/ScalarType.h"

namespace umatscope {

/// One of a kernel's parameters, as the driver describes it.
struct KernelParameter {
    enum class Space : std::uint8_t { Private, Global, Constant, Local };

    std::string name;
    /// Of a pointer, what it points to.
    std::string type;
    Space space = Space::Private;
    /// For an image, whether it is read_only.
    bool isConst = false;
    /// Of a pointer to a struct of three or four equal numbers: the vector with those lanes, and its first member.
    std::string members;
    std::string firstMember;

    bool isImageObject() const { return type.starts_with("image"); }
    bool isPointer() const { return space != Space::Private && !isImageObject(); }
    ValueType element() const { return ValueType::of(members.empty() ? type : members); }
    /// A struct of three has no room for a fourth lane.
    std::size_t storedLanes() const { return element().lanes == 3 && members.empty() ? 4 : element().lanes; }

    static void fields(auto& self, auto& archive) {
        archive(self.name, self.type, self.space, self.isConst, self.members, self.firstMember);
    }
};

/// What the driver says of a kernel.
struct KernelLimits {
    std::uint64_t groupLimit = 0;
    std::uint64_t localBytes = 0;
    std::uint64_t privateBytes = 0;
    /// Its reqd_work_group_size, or zeros.
    NdRange::Sizes requiredLocal{};

    bool requiresLocalSize() const { return requiredLocal[0] > 0; }
    bool operator==(const KernelLimits&) const = default;
};

/// A kernel of a program that has been built.
struct BuiltKernel {
    std::string entry;
    std::vector<KernelParameter> signature;
    KernelLimits limits;

    static void fields(auto& self, auto& archive) { archive(self.entry, self.signature, self.limits); }
};

} // namespace umatscope

#pragma once

#include <CL/cl_layer.h>

#include <cstdint>
#include <string>
#include <type_traits>

namespace umatscope {

/// What lies below this layer: another one, or the loader's way to the drivers.
cl_icd_dispatch& driver();

/// Puts `hook` into our table, if the loader has that function.
template <class Function>
void replace(Function*& entry, std::type_identity_t<Function>* hook) {
    if (entry != nullptr)
        entry = hook;
}

void hookQueues(cl_icd_dispatch& table);
void hookPrograms(cl_icd_dispatch& table);
void hookKernels(cl_icd_dispatch& table);
void hookMemory(cl_icd_dispatch& table);
void hookTransfers(cl_icd_dispatch& table);

inline std::uint64_t numberOf(const void* handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
}

/// The answer of one of the driver's clGet…Info functions, or zero.
template <class Value, class Query, class... Subject>
Value queried(Query query, Subject... subject) {
    Value value{};
    query(subject..., sizeof(Value), static_cast<void*>(&value), nullptr); // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <class Query, class... Subject>
std::string queriedText(Query query, Subject... subject) {
    std::size_t size = 0;
    query(subject..., 0, nullptr, &size);
    std::string text(size, '\0');
    if (size > 0)
        query(subject..., size, text.data(), nullptr);
    text.erase(text.find_last_not_of('\0') + 1);
    return text;
}

} // namespace umatscope

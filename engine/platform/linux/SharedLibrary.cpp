#include "engine/platform/SharedLibrary.h"
#include "engine/platform/Error.h"

#include <dlfcn.h>

namespace umatscope {

SharedLibrary::SharedLibrary(std::string_view name, int version)
    : m_file("lib" + std::string(name) + ".so." + std::to_string(version)),
      m_handle(dlopen(m_file.c_str(), RTLD_LAZY)) {
    if (m_handle == nullptr)
        throw Error(dlerror());
}

void* SharedLibrary::addressOf(const char* symbol) const {
    void* address = dlsym(m_handle, symbol);
    if (address == nullptr)
        throw Error(m_file + " lacks " + symbol);
    return address;
}

} // namespace umatscope

#pragma once

#include <string>
#include <string_view>

namespace umatscope {

/// A library that is loaded when it is first needed, and stays until the process ends.
class SharedLibrary {
public:
    /// Such as "avcodec" and 59. Throws Error, naming the file, if it cannot be loaded.
    SharedLibrary(std::string_view name, int version);

    /// Throws Error if it lacks the symbol.
    template <class Function>
    Function* find(const char* symbol) const {
        return reinterpret_cast<Function*>(addressOf(symbol));
    }

private:
    void* addressOf(const char* symbol) const;

    std::string m_file;
    void* m_handle;
};

} // namespace umatscope

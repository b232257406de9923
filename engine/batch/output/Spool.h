#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace umatscope {

/// Texts that wait in a temporary file, so that a long video's rows take no memory.
class Spool {
public:
    /// Throws Error if it cannot be written.
    void add(const std::string& text);
    /// Hands them over in order, and forgets them.
    void drain(const std::function<void(const std::string&)>& use);
    void clear() { *this = {}; }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    /// The first few stay here, so that most batches need no file.
    std::vector<std::string> m_first;
    std::unique_ptr<std::FILE, Close> m_rest;
};

} // namespace umatscope

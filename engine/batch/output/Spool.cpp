#include "engine/batch/output/Spool.h"

#include "engine/platform/Error.h"
#include "engine/platform/Handle.h"

#include <algorithm>

namespace umatscope {

void Spool::add(const std::string& text) {
    constexpr std::size_t mostInMemory = 256;
    if (m_first.size() < mostInMemory) {
        m_first.push_back(text);
        return;
    }
    if (!m_rest)
        m_rest.reset(std::tmpfile());
    const std::size_t size = text.size();
    if (!m_rest || std::fwrite(&size, sizeof(size), 1, m_rest.get()) != 1 ||
        std::fwrite(text.data(), 1, size, m_rest.get()) != size)
        throw Error("cannot keep the rows in a temporary file: " + systemErrorText());
}

void Spool::drain(const std::function<void(const std::string&)>& use) {
    const Spool taken = std::exchange(*this, {});
    std::ranges::for_each(taken.m_first, use);
    if (!taken.m_rest || std::fseek(taken.m_rest.get(), 0, SEEK_SET) != 0)
        return;
    std::string text;
    for (std::size_t size = 0; std::fread(&size, sizeof(size), 1, taken.m_rest.get()) == 1; use(text)) {
        text.resize(size);
        text.resize(std::fread(text.data(), 1, size, taken.m_rest.get()));
    }
}

} // namespace umatscope

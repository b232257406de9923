#pragma once

#include "engine/base/Error.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace umatscope {

template <class T>
concept PlainNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Packs numbers in the machine's byte order, and strings behind a 64-bit length.
class ByteWriter {
public:
    template <class... Fields>
    ByteWriter& operator()(const Fields&... fields) {
        (put(fields), ...);
        return *this;
    }

    void reserve(std::size_t count) { m_bytes.reserve(count); }
    const std::string& bytes() const { return m_bytes; }

private:
    template <PlainNumber T>
    void put(T value) {
        const auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
        m_bytes.append(raw.data(), raw.size());
    }

    void put(std::string_view text) {
        put<std::uint64_t>(text.size());
        m_bytes += text;
    }

    std::string m_bytes;
};

/// Unpacks what a ByteWriter packed. It throws rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes) {}

    template <class... Fields>
    ByteReader& operator()(Fields&... fields) {
        (get(fields), ...);
        return *this;
    }

    bool atEnd() const { return m_rest.empty(); }

private:
    std::string_view take(std::uint64_t count) {
        if (count > m_rest.size())
            throw Error("cut short");
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    template <PlainNumber T>
    void get(T& value) {
        const std::string_view raw = take(sizeof(T));
        std::memcpy(&value, raw.data(), raw.size());
    }

    void get(std::string& text) {
        std::uint64_t length = 0;
        get(length);
        text = take(length);
    }

    std::string_view m_rest;
};

} // namespace umatscope

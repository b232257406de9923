#pragma once

#include "engine/platform/Error.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace umatscope {

/// A struct of numbers is packed as it lies in memory, which suits only messages within one build. Any other lists its
/// members in a static `fields(self, archive)`, which serves both directions so that they cannot drift apart.
template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T> && !std::is_convertible_v<T, std::string_view>;

/// Packs numbers in the machine's byte order, and strings and lists behind a 64-bit length.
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
    template <PlainBytes T>
    void put(const T& value) {
        m_bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
    }
    template <class T>
    requires(!PlainBytes<T> && !std::is_convertible_v<T, std::string_view>) void put(const T& value) {
        if constexpr (std::ranges::range<T>) {
            put<std::uint64_t>(value.size());
            for (const auto& item : value)
                put(item);
        } else if constexpr (requires { value.second; }) {
            (*this)(value.first, value.second);
        } else {
            T::fields(value, *this);
        }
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

    template <PlainBytes T>
    void get(T& value) {
        const std::string_view raw = take(sizeof(T));
        std::memcpy(static_cast<void*>(&value), raw.data(), raw.size());
    }

    template <class T>
    requires(!PlainBytes<T>) void get(T& value) {
        if constexpr (std::ranges::range<T>) {
            std::uint64_t count = 0;
            for (get(count); count > 0; --count)
                getItem(value);
        } else {
            T::fields(value, *this);
        }
    }
    template <class Item>
    void getItem(std::vector<Item>& items) {
        get(items.emplace_back());
    }
    template <class Item>
    void getItem(std::map<std::string, Item>& items) {
        std::string key;
        get(key);
        get(items[key]);
    }
    void get(std::string& text) {
        std::uint64_t length = 0;
        get(length);
        text = take(length);
    }

    std::string_view m_rest;
};

} // namespace umatscope

#pragma once

#include "engine/chain/Chain.h"
#include "engine/files/SavedPage.h"

namespace umatscope {

enum class SavedBits : std::uint8_t { AsResult, Eight, One };

/// How a chain's result becomes a page of a file.
struct ResultForm {
    ResultForm(const Chain& chain, Metadata ofSource, SavedBits wanted = SavedBits::AsResult);

    /// Throws if fewer bits are wanted of a result that is not binary.
    SavedPage pageOf(const Image& result) const;

    /// What the next tool will make of such a file, where that is a surprise.
    std::vector<std::string> notices() const;

    /// Only the pixels can tell for a user's kernel.
    bool canBeBinary;
    bool writesZeros;
    Metadata metadata;
    SavedBits bits;
};

/// A PBM holds one bit, whatever was asked for.
SavedBits bitsFor(const Path& output, SavedBits wanted);

inline constexpr const char* fewerBitsRule = "only a binary result can be saved with 8 bits or 1 bit";

} // namespace umatscope

#pragma once

#include "engine/files/SavedPage.h"
#include "engine/recipe/Document.h"

namespace umatscope {

enum class SavedBits : std::uint8_t { AsResult, Eight, One };

/// How a chain's result becomes a page of a file.
struct ResultForm {
    ResultForm(const Chain& chain, const Document& document, SavedBits wanted = SavedBits::AsResult);

    /// Throws if fewer bits are wanted of a result that is not binary.
    SavedPage pageOf(const Image& result, std::vector<std::string>& notices) const;

    bool mayBeBinary;
    Metadata metadata;
    Image noDataMask;
    SavedBits bits;
};

/// For a user's kernel, only the pixels can tell.
bool canBeBinary(const Chain& chain);

/// A PBM holds one bit, whatever was asked for.
SavedBits bitsFor(const Path& output, SavedBits wanted);

inline constexpr const char* fewerBitsRule = "only a binary result can be saved with 8 bits or 1 bit";

/// For labels or an overlay, which keep the document's scale and place, and nothing that describes its samples.
SavedPage pageOfObjects(const Image& picture, const Document& document);

} // namespace umatscope

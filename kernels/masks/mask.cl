// Masks with a bit for each pixel, on which cleaning and labelling work.
//
// The lowest bit of a word is its leftmost pixel. Each row takes `stride` words, the first `margin` of which are zero,
// and one more margin follows the last row. So a word's neighbours can be read without a look at the bounds.

#define LAYOUT int rows, int cols, uint stride, uint margin
#define WORD_COUNT ((size_t)rows * stride + margin)

// The bits of a row's word that are pixels. The margin has the words below 0.
uint pixels_of(int word, int cols)
{
    const long count = cols - 32L * word;
    return word < 0 || count <= 0 ? 0 : count >= 32 ? ~0u : (1u << count) - 1;
}


// Dilation of a mask's bits. Erosion is that of the inverted mask. mask.cl goes in front of it.
//
// Build options:
//   LANES   the words for each work-item: 1, or 8 on a CPU. The stride and the margin are multiples of it.

#if LANES == 1
typedef uint Words;
#define LOAD(address) (*(address))
#else
typedef VECTOR(uint, LANES) Words;
#define LOAD(address) LOAD_AT(uint, LANES, address)
#endif

// The 32 pixels that start `shift` pixels into `first`.
Words shifted(Words first, Words second, int shift)
{
    return first >> shift | second << 1 << (31 - shift);
}

// Where any of `length` pixels is set, from the one that lies `from` to the right. The length is at most 32.
Words any_within(__global const uint* words, int from, int length)
{
    words += from >> 5;
    const Words middle = LOAD(words + 1);
    Words near = shifted(LOAD(words), middle, from & 31);
    Words far = shifted(middle, LOAD(words + 2), from & 31);
    for (int covered = 1; covered < length; covered *= 2) {
        const int leap = min(covered, length - covered);
        near |= shifted(near, far, leap);
        far |= far >> leap;
    }
    return near;
}

// The same for a whole element that reaches no farther than 16 pixels. Its spans shrink from the middle row outwards, so
// each pair of rows is joined in, and all so far is then spread by as much as the next pair is narrower.
Words any_within_small(__global const uint* words, int y, int rows, uint stride, int size, __global const int2* spans)
{
    // 64 pixels, which start 16 to the left of the word.
    Words near = 0;
    Words far = 0;
    int2 span = spans[size / 2];
    for (int distance = 0; distance <= size / 2; ++distance) {
        __global const uint* above = words - (distance <= y ? distance * stride : 0);
        __global const uint* below = words + (distance < min(size - size / 2, rows - y) ? distance * stride : 0);
        const Words middle = LOAD(above) | LOAD(below);
        near |= shifted(LOAD(above - 1) | LOAD(below - 1), middle, 16);
        far |= shifted(middle, LOAD(above + 1) | LOAD(below + 1), 16);
        for (const int2 next = distance < size / 2 ? spans[size / 2 - distance - 1] : (int2)(0, 1);
             span.x < next.x || span.y > next.y;) {
            if (span.x < next.x) {
                far |= shifted(near, far, 31);
                near |= near << 1;
                ++span.x;
            }
            if (span.y > next.y) {
                near |= shifted(near, far, 1);
                far |= far >> 1;
                --span.y;
            }
        }
    }
    return shifted(near, far, 16);
}

// `spans` has the first and the end column of each of the element's `size` rows, counted from its anchor.
// The result is inverted by `flip`.
__kernel void dilate(__global const uint* src, __global uint* dst, LAYOUT, int size, __global const int2* spans, uint flip)
{
    if (get_global_id(0) * LANES >= WORD_COUNT)
        return;
    const uint index = get_global_id(0) * LANES;
    const int y = index / stride;
    const int word = index - y * stride - margin;
    Words found = 0;
    const bool is_small = size <= 33;
    if (is_small && word >= 0 && y < rows)
        found = any_within_small(src + index, y, rows, stride, size, spans);
    for (int dy = max(-(size / 2), -y); !is_small && word >= 0 && dy < min(size - size / 2, rows - y); ++dy) {
        const int2 span = spans[dy + size / 2];
        for (int from = span.x; from < span.y; from += 32)
            found |= any_within(src + index + (long)dy * stride, from, min(32, span.y - from));
    }
    union { Words all; uint lanes[LANES]; } inside = {(Words)(~0u)};
    if (word < 0 || 32L * (word + LANES) > cols) {
        for (int lane = 0; lane < LANES; ++lane)
            inside.lanes[lane] = pixels_of(word + lane, cols);
    }
    *(__global Words*)(dst + index) = (found ^ flip) & inside.all;
}

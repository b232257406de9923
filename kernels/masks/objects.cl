// Measures and paints the objects of a labelled mask. mask.cl and runs.cl go in front of it.
//
// An object's record is MAXIMA words and then SUMS sums of two words each, and starts as zeros:
//   maxima   of ~left, ~top, right, bottom, ~key and key, and for f64 of both keys' lower halves
//   sums     of 1, x and y, and of each 16 bits of the samples
// A key is an unsigned number that sorts as its sample does. All sums are of whole numbers, so that the order of the
// work has no say. Floats are scaled by their object's largest exponent, which an earlier launch leaves in `bounds`.
//
// Build options:
//   T1       the sample type
//   FLOATS   defined for f32 and f64
//   BYTES    defined for u8
//   REAL     float, or double for f64
//   LOWEST   for integers: the value whose key is 0
//   LIMBS    1, 2 for s32, and 4 for floats
//   MAXIMA   6, or 8 for f64

#define SUMS (3 + LIMBS)
#define RECORD (MAXIMA + 2 * SUMS)
// A work-group gathers a tile's objects in local memory. 16 bits for each of its pixels add up within a word.
#define TILE_WORDS 8
#define TILE_ROWS 64
#define SLOTS 128

#ifdef SERIAL
#define SHARED_ADD(address, value) (*(address) += (value))
#define SHARED_MAX(address, value) (*(address) = max(*(address), value))
#define SHARED_CLAIM(address, value) (*(address) == 0 ? *(address) = (value) : *(address))
#else
#define SHARED_ADD atomic_add
#define SHARED_MAX atomic_max
#define SHARED_CLAIM(address, value) atomic_cmpxchg(address, 0, value)
#endif

// Some pixels of one object. The sums of x and y count from the tile's corner.
typedef struct {
    uint maxima[MAXIMA];
    uint sums[SUMS];
} Part;

// A CPU takes 16 samples at once, which needs no guess at the length of a stretch. A GPU takes one.
#ifdef SERIAL
#define LANES 16
#define EACH(type) VECTOR(type, 16)
#define PLACES (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define FOLD(type, name, combine)                            \
    type name(VECTOR(type, 16) all)                          \
    {                                                        \
        const VECTOR(type, 8) eight = combine(all.lo, all.hi);   \
        const VECTOR(type, 4) four = combine(eight.lo, eight.hi); \
        const VECTOR(type, 2) two = combine(four.lo, four.hi);   \
        return combine(two.x, two.y);                        \
    }
#define PLUS(a, b) ((a) + (b))
FOLD(uint, highest_of, max)
FOLD(uint, sum_of, PLUS)
#else
#define LANES 1
#define EACH(type) type
#define PLACES 0u
#define highest_of
#define sum_of
#endif
#define TO(type) JOIN(convert_, EACH(type))
#define AS(type) JOIN(as_, EACH(type))
typedef EACH(uint) Words;
typedef EACH(ulong) Longs;

#ifdef FLOATS
#ifdef DOUBLE_SUPPORT
#define EXPONENT_SHIFT 52
#define RAW(samples) AS(ulong)(samples)
#else
#define EXPONENT_SHIFT 55
#define RAW(samples) (TO(ulong)(AS(uint)(samples)) << 32)
#endif
#define EXPONENT_OF(raw) ((raw) << 1 >> 1 >> EXPONENT_SHIFT)

ulong exponent_of_key(uint key)
{
    return max(EXPONENT_OF((ulong)(key >> 31 ? key : ~key) << 32), 1UL);
}

// Each sample as a whole number of 62 bits and a sign, plus 2^63.
Longs scaled(Longs raw, ulong top_exponent)
{
    const Longs exponent = EXPONENT_OF(raw);
    const Longs digits = (raw & ((1UL << EXPONENT_SHIFT) - 1)) | min(exponent, (Longs)(1)) << EXPONENT_SHIFT;
    const Longs magnitude = digits << (61 - EXPONENT_SHIFT) >> min(top_exponent - max(exponent, (Longs)(1)), (Longs)(63));
    const Longs sign = -(raw >> 63);
    return (1UL << 63) + ((magnitude ^ sign) - sign);
}
#endif

// For the pixels of a word from `first` on. Without `bounds` it leaves the sums of floats out.
__attribute__((always_inline)) void add_samples(Part* part, __global const T1* word, uint first, uint count, __global const uint* bounds)
{
    Words lows = 0, highs = 0, limbs[4] = {(Words)(0), (Words)(0), (Words)(0), (Words)(0)};
    for (uint at = first / LANES * LANES; at < first + count; at += LANES) {
        const Words inside = at + PLACES - first < count ? (Words)(~0u) : (Words)(0);
        const EACH(T1) samples = *(__global const EACH(T1)*)(word + at);
#ifdef FLOATS
        const Longs raw = RAW(samples);
        const Longs whole_key = raw ^ (-(raw >> 63) | 1UL << 63);
        const Words key = TO(uint)(whole_key >> 32);
        if (bounds != 0) {
            const Longs value = scaled(raw, max(exponent_of_key(~bounds[4]), exponent_of_key(bounds[5])));
            const Words lower = TO(uint)(value) & inside;
            const Words upper = TO(uint)(value >> 32) & inside;
            limbs[0] += lower & 0xffff;
            limbs[1] += lower >> 16;
            limbs[2] += upper & 0xffff;
            limbs[3] += upper >> 16;
#if MAXIMA == 8
            part->maxima[6] = max(part->maxima[6], highest_of(~key == bounds[4] ? ~TO(uint)(whole_key) & inside : (Words)(0)));
            part->maxima[7] = max(part->maxima[7], highest_of(key == bounds[5] ? TO(uint)(whole_key) & inside : (Words)(0)));
#endif
        }
#else
        const Words key = AS(uint)(TO(int)(samples)) - (uint)(LOWEST);
        limbs[0] += key & inside & 0xffff;
        limbs[1] += (key & inside) >> 16;
#endif
        lows = max(lows, ~key & inside);
        highs = max(highs, key & inside);
    }
    part->maxima[4] = highest_of(lows);
    part->maxima[5] = highest_of(highs);
#ifdef FLOATS
    if (bounds == 0)
        return;
#endif
#pragma unroll
    for (int limb = 0; limb < LIMBS; ++limb)
        part->sums[3 + limb] = sum_of(limbs[limb]);
}

#if defined(SERIAL) && defined(BYTES)
// The same for bytes, of which a CPU takes a whole word's at once.
void add_bytes(Part* part, __global const uchar16* word, uchar first, uchar count)
{
    const uchar16 places = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) - first;
    const uchar16 in_left = as_uchar16(places < (uchar16)(count));
    const uchar16 in_right = as_uchar16(places + (uchar)16 < (uchar16)(count));
    const uchar16 right = word[first + count > 16];
    const uchar16 highs = max(word[0] & in_left, right & in_right);
    const uchar16 lows = max(~word[0] & in_left, ~right & in_right);
    const ushort16 sums = convert_ushort16(word[0] & in_left) + convert_ushort16(right & in_right);
    const uchar16 both = max((uchar16)(highs.lo, lows.lo), (uchar16)(highs.hi, lows.hi));
    uchar16 folded = max(both, as_uchar16(as_ulong2(both) >> 32));
    folded = max(folded, as_uchar16(as_ulong2(folded) >> 16));
    folded = max(folded, as_uchar16(as_ulong2(folded) >> 8));
    const ulong2 fours = as_ulong2(sums.lo + sums.hi);
    part->maxima[4] = folded.s8 | ~0xffu;
    part->maxima[5] = folded.s0;
    part->sums[3] = (fours.x + fours.y) * 0x0001000100010001UL >> 48;
}
#elif defined(BYTES)
// On a GPU, two wide loads cost far less than one load for each pixel.
void add_bytes(Part* part, __global const uchar16* word, uchar first, uchar count)
{
    __global const uint4* halves = (__global const uint4*)word;
    const union { uint4 halves[2]; uint fours[8]; } samples = {{halves[0], halves[first + count > 16]}};
    const uint stretch = ~0u >> (32 - count) << first;
    uint lowest = 255;
#pragma unroll
    for (int i = 0; i < 32; ++i) {
        const uint sample = samples.fours[i / 4] >> 8 * (i % 4) & 0xff;
        if (stretch & 1u << i) {
            lowest = min(lowest, sample);
            part->maxima[5] = max(part->maxima[5], sample);
            part->sums[3] += sample;
        }
    }
    part->maxima[4] = ~lowest;
}
#endif

void add_part(Part* whole, const Part* part)
{
#pragma unroll
    for (int i = 0; i < MAXIMA; ++i)
        whole->maxima[i] = max(whole->maxima[i], part->maxima[i]);
#pragma unroll
    for (int i = 0; i < SUMS; ++i)
        whole->sums[i] += part->sums[i];
}

// OpenCL promises atomics of 32 bits only, so the carry goes by hand.
void commit(const Part* part, uint left, uint top, __global uint* record)
{
#pragma unroll
    for (int i = 0; i < MAXIMA; ++i)
        atomic_max(record + i, part->maxima[i]);
#pragma unroll
    for (int i = 0; i < SUMS; ++i) {
        const ulong sum = part->sums[i] + (ulong)part->sums[0] * (i == 1 ? left : i == 2 ? top : 0);
        const uint upper = (sum + atomic_add(record + MAXIMA + 2 * i, (uint)sum)) >> 32;
        if (upper != 0)
            atomic_add(record + MAXIMA + 2 * i + 1, upper);
    }
}

// False if the tile has too many objects to give this one a slot.
bool gather(const Part* part, uint object, __local uint* owners, __local Part* slots)
{
    for (uint probe = 0; probe < 4; ++probe) {
        const uint slot = ((object * 0x9e3779b1u >> 20) + probe) % SLOTS;
        const uint owner = SHARED_CLAIM(owners + slot, object + 1);
        if (owner != 0 && owner != object + 1)
            continue;
#pragma unroll
        for (int i = 0; i < MAXIMA; ++i)
            SHARED_MAX(slots[slot].maxima + i, part->maxima[i]);
#pragma unroll
        for (int i = 0; i < SUMS; ++i)
            SHARED_ADD(slots[slot].sums + i, part->sums[i]);
        return true;
    }
    return false;
}

__kernel void measure(__global const uchar* src, int src_step, int src_offset, LAYOUT, RUNS, __global const uint* objects,
                      int has_bounds, __global const uint* bounds, __global uint* records)
{
    __local uint owners[SLOTS];
    __local Part slots[SLOTS];
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint words = (cols - 1) / 32 + 1;
    const uint across = (words - 1) / TILE_WORDS + 1;
    const uint tile = get_global_id(0) / items;
    const uint first_word = tile % across * TILE_WORDS;
    const uint top = tile / across * TILE_ROWS;
    const Part nothing = {{0}, {0}};
    const uint usable_rows = USABLE_RUNS != 0 ? rows : 0;
    for (uint slot = item; slot < SLOTS; slot += items) {
        owners[slot] = 0;
        slots[slot] = nothing;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A work-item adds up by itself while it stays within one object, since atomics on one slot wait for each other.
    Part held = nothing;
    size_t held_object = 0;
#define HAND_OVER                                                       \
    if (held.sums[0] != 0 && !gather(&held, held_object, owners, slots)) \
        commit(&held, 32 * first_word, top, records + held_object * RECORD);

    for (uint place = item; place < TILE_WORDS * TILE_ROWS; place += items) {
        const uint word = first_word + place % TILE_WORDS;
        const uint y = top + place / TILE_WORDS;
        const uint index = y * stride + margin + word;
        uint rest = word < words && y < usable_rows ? bits[index] : 0;
        // The rows of a tile lie far apart in memory.
        for (uint line = 0; line < 32 * sizeof(T1); line += 64)
            FETCH_AHEAD(src + src_offset + (size_t)(y + 4) * src_step + 32 * sizeof(T1) * word + line);
        for (uint run = rest != 0 ? FIRST_RUN(index) : 0; rest != 0; ++run) {
            const uint stretch = take_stretch(&rest);
            const uint count = popcount(stretch);
            const uint x = 32 * word + popcount(lowest_bit(stretch) - 1);
            const size_t object = objects[run];
            Part part = {{~x, ~y, x + count - 1, y},
                         {count, count * (x - 32 * first_word) + count * (count - 1) / 2, count * (y - top)}};
            __global const T1* row = (__global const T1*)(src + src_offset + (size_t)y * src_step);
#ifdef BYTES
            add_bytes(&part, (__global const uchar16*)row + 2 * word, x % 32, count);
#else
            add_samples(&part, row + 32 * word, x % 32, count, has_bounds ? bounds + object * RECORD : 0);
#endif
            if (object != held_object) {
                HAND_OVER
                held = nothing;
                held_object = object;
            }
            add_part(&held, &part);
        }
    }
    HAND_OVER
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint slot = item; slot < SLOTS; slot += items) {
        if (owners[slot] != 0) {
            const Part part = slots[slot];
            commit(&part, 32 * first_word, top, records + (size_t)(owners[slot] - 1) * RECORD);
        }
    }
}

uchar level_of(T1 sample, REAL black, REAL gain)
{
    const REAL level = ((REAL)sample - black) * gain;
    return (uchar)(level > 0 ? level < 255 ? level : 255 : 0);
}

// A work-item paints the pixels of one word, in three bytes each. The image's level is its sample, less `black`,
// times `gain`. An image of three or four `channels` keeps its colours.
__kernel void paint(__global const uchar* src, int src_step, int src_offset, LAYOUT, RUNS, __global const uint* objects,
                    int channels, int outlines, REAL black, REAL gain, __global const uint* colours, uint colour_count,
                    __global uchar* dst, int dst_step)
{
    const uint index = get_global_id(0);
    const int y = index / stride;
    const int word = index - y * stride - margin;
    if (y >= rows || pixels_of(word, cols) == 0)
        return;
    __global const T1* samples = (__global const T1*)(src + src_offset + (size_t)y * src_step) + 32 * (size_t)word * channels;
    __global uchar* out = dst + (size_t)y * dst_step + 96 * (size_t)word;
    const int count = min(32, cols - 32 * word);
    // A CPU takes a grey image's samples in vectors only if their loop stands alone.
    if (channels == 1) {
        for (int i = 0; i < count; ++i)
            out[3 * i] = out[3 * i + 1] = out[3 * i + 2] = level_of(samples[i], black, gain);
    } else {
        for (int i = 0; i < count; ++i) {
            for (int channel = 0; channel < 3; ++channel)
                out[3 * i + channel] = level_of(samples[i * channels + (channels >= 3 ? channel : 0)], black, gain);
        }
    }

    uint rest = bits[index];
    const uint inner = !outlines || y == 0 || y == rows - 1
                           ? 0
                           : after_set(bits, index) & (rest >> 1 | bits[index + 1] << 31) & bits[index - stride] & bits[index + stride];
    for (uint run = rest != 0 ? FIRST_RUN(index) : 0; rest != 0; ++run) {
        const uint colour = colours[objects[run] % colour_count];
        for (uint shown = take_stretch(&rest) & ~inner; shown != 0; shown &= shown - 1) {
            __global uchar* pixel = out + 3 * popcount(lowest_bit(shown) - 1);
            pixel[0] = colour >> 16;
            pixel[1] = colour >> 8;
            pixel[2] = colour;
        }
    }
}

// The Gaussian blur of one channel of u8, for a CPU. border.cl goes in front of it. The weights are whole 256ths, so 16 bits
// hold the sum of a column, and the sums along the row take one instruction for two products.

#define RUN 4
#define FOR_RUN _Pragma("unroll") for (int k = 0; k < RUN; ++k)

// Sums down the columns, less 2^15, since that instruction takes signed numbers.
__attribute__((always_inline))
void sum_columns(__global const uchar* src, int src_step, int rows, int y, int vectors, int radius, __global const short* weights,
                 __global short16* columns, bool is_inner)
{
#define LINE(dy) ((__global const uchar16*)(src + (size_t)(is_inner ? y + (dy) : inside(y + (dy), rows)) * src_step) + first)
    for (int next = 0; next < vectors; next += RUN) {
        const int first = min(next, vectors - RUN);
        ushort16 sums[RUN];
        FOR_RUN sums[k] = (ushort)weights[radius] * convert_ushort16(LINE(0)[k]) + (ushort)0x8000;
        for (int distance = 1; distance <= radius; ++distance) {
            const ushort weight = weights[radius + distance];
            FOR_RUN sums[k] += weight * (convert_ushort16(LINE(-distance)[k]) + convert_ushort16(LINE(distance)[k]));
        }
        FOR_RUN columns[first + k] = as_short16(sums[k]);
    }
}

int8 products_in_pairs(short16 sums, short16 weights)
{
#if defined(__AVX2__) && defined(__clang__)
    // The compiler does not find this instruction by itself.
    return __builtin_ia32_pmaddwd256(sums, weights);
#else
    const int16 products = convert_int16(sums) * convert_int16(weights);
    return products.even + products.odd;
#endif
}

// A work-item takes a band of rows, from `first_step` to before `end_step`. `weights` has the whole window's, and then a zero.
// The image has at least RUN vectors a row. `margin` is a multiple of 16 beyond the radius.
__kernel void blur(__global const uchar* src, int src_step, int src_offset,
                   __global uchar* dst, int dst_step, int dst_offset, int rows, int cols,
                   int channels, int radius, __global const short* weights, int margin, __global short* scratch,
                   long first_step, long end_step)
{
    const int vectors = (cols - 1) / 16 + 1;
    __global short* columns = scratch + get_global_id(0) * (16 * (size_t)vectors + 2 * margin) + margin;
    const long first_row = get_global_id(0) * (ulong)rows / get_global_size(0);
    const long end_row = min((long)((get_global_id(0) + 1) * (ulong)rows / get_global_size(0)), first_row + end_step);

    for (int y = first_row + first_step; y < end_row; ++y) {
        if (y >= radius && y < rows - radius)
            sum_columns(src + src_offset, src_step, rows, y, vectors, radius, weights, (__global short16*)columns, true);
        else
            sum_columns(src + src_offset, src_step, rows, y, vectors, radius, weights, (__global short16*)columns, false);
        for (int i = 0; i < radius; ++i) {
            columns[-1 - i] = columns[inside(-1 - i, cols)];
            columns[cols + i] = columns[inside((long)cols + i, cols)];
        }

        __global uchar16* out = (__global uchar16*)(dst + dst_offset + (size_t)y * dst_step);
        for (int next = 0; next < vectors; next += RUN) {
            const int first = min(next, vectors - RUN);
            // They start with what the columns lack, and with a half for rounding.
            int8 even[RUN];
            int8 odd[RUN];
            FOR_RUN even[k] = odd[k] = 0x8000 * 256 + 0x8000;
            for (int tap = 0; tap <= 2 * radius; tap += 2) {
                const short16 pair = as_short16((int8)(*(__global const int*)(weights + tap)));
                __global const short* near = columns + 16L * first - radius + tap;
                FOR_RUN even[k] += products_in_pairs(LOAD_AT(short, 16, near + 16 * k), pair);
                FOR_RUN odd[k] += products_in_pairs(LOAD_AT(short, 16, near + 16 * k + 1), pair);
            }
            FOR_RUN out[first + k] = as_uchar16(convert_ushort8(even[k] >> 16 | (odd[k] >> 8 & 0xff00)));
        }
    }
}

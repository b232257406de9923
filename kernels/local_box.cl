// Mean, Niblack and Sauvola on integers, at a cost that does not grow with the window.
//
// A column's sum slides down by one row in and one row out. Along the row, a window's sum is the difference of two
// running totals. Those totals may wrap around, and the difference is still exact.
//
// Further build options:
//   SUM   uint, or ulong where a window's sum needs it

typedef EIGHT(SUM) Sums;

// The totals of the samples and of their squares.
typedef struct {
    SUM values;
    ulong squares;
} Totals;

#define RUNNING_TOTAL(type, v)                              \
    v += (type)(0, v.s0, v.s12, v.s3456);                   \
    v += (type)(0, 0, v.s01, v.s2345);                      \
    v += (type)(0, 0, 0, 0, v.s0123)

ulong8 squared(Samples samples)
{
    return convert_ulong8(convert_uint8(samples) * convert_uint8(samples));
}

// Returns the sum of `own` over the work-items before this one, plus `carry`, and adds all of them to `carry`.
Totals scan_group(Totals own, Totals* carry, __local SUM* values, __local ulong* squares)
{
    Totals through = own;
    Totals all = own;
#if GROUP > 1
    const int item = get_local_id(0);
    for (int distance = 1;; distance *= 2) {
        values[item] = through.values;
#ifdef SPREAD
        squares[item] = through.squares;
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        const int other = distance >= GROUP ? GROUP - 1 : item - distance;
        all.values = other >= 0 ? values[other] : 0;
#ifdef SPREAD
        all.squares = other >= 0 ? squares[other] : 0;
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        if (distance >= GROUP)
            break;
        through.values += all.values;
        through.squares += all.squares;
    }
#endif
    const Totals before = {carry->values + through.values - own.values, carry->squares + through.squares - own.squares};
    carry->values += all.values;
    carry->squares += all.squares;
    return before;
}

__kernel void local_threshold(PARAMETERS)
{
    __local SUM shared_values[GROUP];
    __local ulong shared_squares[GROUP];
    __global Sums* column_values = SCRATCH_ROW(Sums, 0);
    __global Sums* total_values = SCRATCH_ROW(Sums, 1);
    __global ulong8* column_squares = SCRATCH_ROW(ulong8, 2);
    __global ulong8* total_squares = SCRATCH_ROW(ulong8, 3);
    const int item = get_local_id(0);
    const long first_row = BAND_START(get_group_id(0));
    const long end_row = BAND_START(get_group_id(0) + 1);
    const SUM area = (SUM)(2 * radius + 1) * (2 * radius + 1);

    // Start with the window of the row above the band.
    for (int v = item; v < vectors; v += GROUP) {
        Sums values = 0;
        ulong8 squares = 0;
        for (int i = -radius - 1; i < radius; ++i) {
            const Samples samples = load_pixels(SRC_ROW(first_row + i), 8L * v - margin, cols);
            values += CONVERT(SUM, samples);
            squares += squared(samples);
        }
        column_values[v] = values;
#ifdef SPREAD
        column_squares[v] = squares;
#endif
    }

    for (long y = first_row; y < end_row; ++y) {
        __global const T1* entering = SRC_ROW(y + radius);
        __global const T1* leaving = SRC_ROW(y - radius - 1);
        Totals carry = {0, 0};
        for (int start = 0; start < vectors; start += GROUP) {
            const int v = start + item;
            Sums values = 0;
            ulong8 squares = 0;
            if (v < vectors) {
                const Samples in = load_pixels(entering, 8L * v - margin, cols);
                const Samples out = load_pixels(leaving, 8L * v - margin, cols);
                values = column_values[v] += CONVERT(SUM, in) - CONVERT(SUM, out);
                RUNNING_TOTAL(Sums, values);
#ifdef SPREAD
                squares = column_squares[v] += squared(in) - squared(out);
                RUNNING_TOTAL(ulong8, squares);
#endif
            }
            const Totals own = {values.s7, squares.s7};
            const Totals before = scan_group(own, &carry, shared_values, shared_squares);
            if (v < vectors) {
                total_values[v] = values + before.values;
#ifdef SPREAD
                total_squares[v] = squares + before.squares;
#endif
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        __global const T1* row = SRC_ROW(y);
        for (long x = 8 * item; x < cols; x += 8 * GROUP) {
#define WINDOW(type, totals) \
    (vload8(0, (__global type*)totals + margin + x + radius) - vload8(0, (__global type*)totals + margin + x - radius - 1))
            const Samples pixels = load_pixels(row, x, cols);
            const Sums sum = WINDOW(SUM, total_values);
#ifdef SPREAD
            // Moments about the pixel's own value are small where it matters, so floats are precise enough.
            const ulong8 wide = convert_ulong8(pixels);
            const long8 excess = as_long8(convert_ulong8(sum) - wide * area);
            const ulong8 deviation = WINDOW(ulong, total_squares) - wide * (convert_ulong8(sum) + as_ulong8(excess));
            const float8 shift = convert_float8(excess) * (1.0f / area);
            const float8 variance = convert_float8(deviation) * (1.0f / area) - shift * shift;
            const int8 above = shift + lift(convert_float8(pixels) + shift, variance, k, spread_scale) < 0;
#else
            // The same as pixel + offset > round(sum / area), with no division.
            const int8 level = clamp(convert_int8(pixels) + (int)offset, (int8)(0), (int8)(1 << 8 * sizeof(T1)));
            const int8 above = convert_int8(sum + area / 2 < CONVERT(SUM, level) * area);
#endif
            store_pixels(above, maxval, DST_ROW(y), x, cols);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

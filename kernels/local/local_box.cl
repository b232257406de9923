// Every method but Gaussian on integers, at a cost that does not grow with the window.
//
// A column's sum slides down by one row in and one row out. Along the row, a window's sum is the difference of two
// running totals. Those totals may wrap around, and the difference is still exact.
//
// The first steps add 16 rows each to the window of the row above the band. Each later one is a row of the band.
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

// How often a row stands among the rows `first` to `last`, which may reach beyond the border.
uint times_among(int row, long first, long last, int rows)
{
    if (first >= 0 && last < rows)
        return 1;
    if (rows == 1)
        return last - first + 1;
#ifdef REFLECT
    if (first > 1 - rows && last < 2L * rows - 2)
        return (row >= first && row <= last) + (row > 0 && -row >= first) + (row < rows - 1 && 2L * rows - 2 - row <= last);
    // Whole periods are added to keep the dividends positive.
    const long period = 2L * rows - 2;
    const long shift = 65536 * period;
#define RECURRENCES(place) (uint)((shift + last - (place)) / period - (shift + first - 1 - (place)) / period)
    return RECURRENCES(row) + (row > 0 && row < rows - 1 ? RECURRENCES(-row) : 0);
#else
    return (row >= first && row <= last) + (row == 0 ? max(-first, 0L) : 0) + (row == rows - 1 ? max(last - row, 0L) : 0);
#endif
}

// What the columns farther away than `reach` add to every window of a row, from the running totals at its start.
#define AT_EDGES(totals) ((totals)[0] - (totals)[-1] + (totals)[cols - 1] - (totals)[cols - 2])
#ifdef REFLECT
#define BEYOND_REACH(totals)                                                     \
    (radius == reach ? 0                                                         \
     : cols == 1     ? (uint)radius * AT_EDGES(totals)                           \
                     : (uint)(radius - reach) / (cols - 1) * (2 * ((totals)[cols - 1] - (totals)[-1]) - AT_EDGES(totals)))
#else
#define BEYOND_REACH(totals) (radius == reach ? 0 : (uint)(radius - reach) * AT_EDGES(totals))
#endif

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

    // Each row is read once, however often the window holds it.
    const long top = first_row - radius - 1;
    const long bottom = first_row + radius - 1;
    const long opening_steps = (min(2 * radius + 2, rows) + 15) / 16;
    const long first_read = max(top, 0L) + 16 * first_step;
    const long end_read = min(max(top, 0L) + 16 * min(end_step, opening_steps), min(max(bottom, -top) + 1, (long)rows));
    for (int v = item; first_step < opening_steps && v < vectors; v += GROUP) {
        Sums values = first_step == 0 ? (Sums)(0) : column_values[v];
#ifdef SPREAD
        ulong8 squares = first_step == 0 ? (ulong8)(0) : column_squares[v];
#endif
        for (long y = first_read; y < end_read; ++y) {
            const uint times = times_among((int)y, top, bottom, rows);
            const Samples samples = load_pixels(SRC_ROW(y), 8L * v - margin, cols);
            values += CONVERT(SUM, samples) * times;
#ifdef SPREAD
            squares += squared(samples) * times;
#endif
        }
        column_values[v] = values;
#ifdef SPREAD
        column_squares[v] = squares;
#endif
    }

    const long stop_row = min(end_row, first_row + end_step - opening_steps);
    for (long y = first_row + max(first_step - opening_steps, 0L); y < stop_row; ++y) {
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
        const SUM far_values = BEYOND_REACH((__global SUM*)total_values + margin);
#ifdef SPREAD
        const ulong far_squares = BEYOND_REACH((__global ulong*)total_squares + margin);
#endif
        for (long x = 8 * item; x < cols; x += 8 * GROUP) {
#define WINDOW(type, totals) \
    (LOAD_AT(type, 8, (__global type*)totals + margin + x + reach) - \
     LOAD_AT(type, 8, (__global type*)totals + margin + x - reach - 1))
            const Samples pixels = load_pixels(row, x, cols);
            const Sums sum = WINDOW(SUM, total_values) + far_values;
#ifdef SPREAD
            // Moments about the pixel's own value are small where it matters, so floats are precise enough.
            const ulong8 wide = convert_ulong8(pixels);
            const long8 excess = as_long8(convert_ulong8(sum) - wide * area);
            const ulong8 deviation =
                WINDOW(ulong, total_squares) + far_squares - wide * (convert_ulong8(sum) + as_ulong8(excess));
            const float8 shift = convert_float8(excess) * (1.0f / area);
            const float8 variance = convert_float8(deviation) * (1.0f / area) - shift * shift;
#endif
#if defined(SURVEY)
            note(convert_float8(pixels), variance, x, cols, survey);
#elif defined(SPREAD)
            const int8 above = above_lifted(convert_float8(pixels), shift, variance, k, spread_scale, survey);
            store_pixels(above, maxval, DST_ROW(y), x, cols);
#else
            store_pixels(ABOVE_MEAN(pixels, sum, area), maxval, DST_ROW(y), x, cols);
#endif
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

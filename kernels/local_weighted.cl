// Gaussian on any depth, and every method on floats. It sums each window anew, so its cost grows with the window.
// Sliding sums would be faster, but on floats one huge value would spoil them long after it has left the window.
//
// Further build options:
//   FLOATS   defined for f32 samples. NaN and infinities are left out of the sums.

__kernel void local_threshold(PARAMETERS)
{
    __global Reals* column_values = SCRATCH_ROW(Reals, 0);
    __global Reals* column_weights = SCRATCH_ROW(Reals, 1);
    __global Reals* column_squares = SCRATCH_ROW(Reals, 2);
    const int item = get_local_id(0);
    const long end_row = BAND_START(get_group_id(0) + 1);

    for (long y = BAND_START(get_group_id(0)); y < end_row; ++y) {
        for (int v = item; v < vectors; v += GROUP) {
            Reals values = 0;
            Reals weight = 0;
            Reals squares = 0;
            for (int tap = 0; tap <= 2 * radius; ++tap) {
                Reals samples = CONVERT(REAL, load_pixels(SRC_ROW(y + tap - radius), 8L * v - margin, cols));
#ifdef FLOATS
                weight += isfinite(samples) ? (Reals)(weights[tap]) : (Reals)(0);
                samples = isfinite(samples) ? samples : (Reals)(0);
                squares += samples * samples;
#endif
                values += weights[tap] * samples;
            }
            column_values[v] = values;
#ifdef FLOATS
            column_weights[v] = weight;
#endif
#ifdef SPREAD
            column_squares[v] = squares;
#endif
        }
        barrier(CLK_GLOBAL_MEM_FENCE);

        for (long x = 8 * item; x < cols; x += 8 * GROUP) {
            Reals values = 0;
            Reals weight = 0;
            Reals squares = 0;
            for (int tap = 0; tap <= 2 * radius; ++tap) {
#define COLUMNS(sums) vload8(0, (__global REAL*)sums + margin + x + tap - radius)
                values += weights[tap] * COLUMNS(column_values);
#ifdef FLOATS
                weight += weights[tap] * COLUMNS(column_weights);
#endif
#ifdef SPREAD
                squares += COLUMNS(column_squares);
#endif
            }
#if defined(SPREAD)
            const Reals mean = values / weight;
            const Reals level = mean + lift(mean, squares / weight - mean * mean, k, spread_scale);
#elif defined(FLOATS)
            const Reals level = values / weight - offset;
#else
            const Reals level = rint(values) - offset;
#endif
            // Narrowing the level makes it equal the pixel where the window is flat.
            const int8 above = convert_float8(load_pixels(SRC_ROW(y), x, cols)) > convert_float8(level);
            store_pixels(above, maxval, DST_ROW(y), x, cols);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

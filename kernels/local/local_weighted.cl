// Gaussian on any depth, and every method on floats. It sums each window anew, so its cost grows with the window.
// Sliding sums would be faster, but on floats one huge value would spoil them long after it has left the window.
//
// `weights` holds those down a column and then those along a row. A step is one trip of the group, 8 pixels for each
// work-item. A row takes `trips` of them down the columns, and the rest of its `row_steps` along itself.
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

    const long first_row = BAND_START(get_group_id(0));
    const long trips = (vectors + GROUP - 1) / GROUP;
    const long row_steps = trips + (cols + 8L * GROUP - 1) / (8L * GROUP);
    const int rise = min(radius, rows - 1);
    __global const REAL* across = weights + 2 * rise + 1;

    for (long y = first_row + first_step / row_steps; y < end_row && (y - first_row) * row_steps < end_step; ++y) {
        const long row_step = (y - first_row) * row_steps;
        // The first vector that this launch takes of the trips from `step` on, and the end of them.
#define FIRST_VECTOR(step) (max(first_step - (step), 0L) * GROUP + item)
#define END_VECTOR(step, all) min((end_step - (step)) * GROUP, (long)(all))
        for (long v = FIRST_VECTOR(row_step); v < END_VECTOR(row_step, vectors); v += GROUP) {
            Reals values = 0;
            Reals weight = 0;
            Reals squares = 0;
            for (int tap = 0; tap <= 2 * rise; ++tap) {
                Reals samples = CONVERT(REAL, load_pixels(SRC_ROW(y + tap - rise), 8L * v - margin, cols));
#ifdef FLOATS
                weight += isfinite(samples) ? (Reals)(weights[tap]) : (Reals)(0);
                samples = isfinite(samples) ? samples : (Reals)(0);
                squares += weights[tap] * samples * samples;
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

        for (long x = 8 * FIRST_VECTOR(row_step + trips); x < 8 * END_VECTOR(row_step + trips, (cols + 7L) / 8);
             x += 8 * GROUP) {
            Reals values = 0;
            Reals weight = 0;
            Reals squares = 0;
            for (int tap = 0; tap <= 2 * reach; ++tap) {
#define COLUMNS(sums) LOAD_AT(REAL, 8, (__global REAL*)sums + margin + x + tap - reach)
                values += across[tap] * COLUMNS(column_values);
#ifdef FLOATS
                weight += across[tap] * COLUMNS(column_weights);
#endif
#ifdef SPREAD
                squares += across[tap] * COLUMNS(column_squares);
#endif
            }
#if defined(SPREAD)
            const Reals mean = values / weight;
            const Reals variance = squares / weight - mean * mean;
            const Reals level = mean + lift(mean, variance, k, spread_scale, survey);
#elif defined(FLOATS)
            const Reals level = values / weight - offset;
#else
            const Reals level = rint(values) - offset;
#endif
            const Samples pixels = load_pixels(SRC_ROW(y), x, cols);
#ifdef SURVEY
            note(CONVERT(REAL, pixels), variance, x, cols, survey);
#else
            // Narrowing the level makes it equal the pixel where the window is flat.
            store_pixels(convert_float8(pixels) > convert_float8(level), maxval, DST_ROW(y), x, cols);
#endif
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

#include "engine/ops/local/HostLocal.h"

#include "engine/base/Parallel.h"
#include "engine/base/StopCheck.h"

namespace umatscope {
namespace {

/// Weighted sums over a part of a window.
struct Moments {
    double weight = 0;
    double sum = 0;
    double squares = 0;

    void add(const Moments& part, double factor) {
        weight += factor * part.weight;
        sum += factor * part.sum;
        squares += factor * part.squares;
    }

    double mean() const { return sum / weight; }
    double spread() const { return std::sqrt(std::max(0.0, squares / weight - mean() * mean())); }
};

/// What Wolf needs to know of a whole channel.
struct Survey {
    double lowest = HUGE_VAL;
    double greatestSpread = 0;
};

/// Decides each sample by summing its window directly, a column and then a row at a time.
class LocalRule {
public:
    LocalRule(const Image& src, const ThresholdParams& output, const LocalParams& local)
        : m_src(src), m_output(output), m_local(local), m_offset(local.effectiveOffset(src.depth(), output.type)),
          m_down(local.weights(src.height())), m_across(local.weights(src.width())) {}

    /// Calls `use(y, index, value, doubtful)` for each sample of each row, on all cores.
    template <class T, class Use>
    void apply(const Use& use, const std::stop_token& stop = {}) const {
        const StopCheck check(stop);
        const std::vector<Survey> surveys = survey<T>(check);
        const T maxval = saturate<T>(m_output.maxval);
        const bool isExact = std::is_integral_v<T> && m_local.method == LocalMethod::Mean;
        shareRows(m_src.height(), m_src.shape().rowBytes(), stop, [&](int y) {
            const std::vector<Moments> columns = sumColumns<T>(y);
            for (std::size_t index = 0; index < columns.size(); ++index) {
                check.throwIfStopped();
                const Moments window = sumRow(columns, index);
                const double mean = window.mean();
                const double spread = window.spread();
                const double doubt = isExact ? 0 : 1e-5 * (std::abs(mean) + spread);
                const auto isAbove = [&](double error) {
                    return m_src.row<T>(y)[index] > level<T>(mean, spread, surveys[index % surveys.size()], error);
                };
                const bool selected = isAbove(0) == (m_output.type == ThresholdType::Binary);
                use(y, index, selected ? maxval : T{}, isAbove(-doubt) != isAbove(doubt));
            }
        });
    }

private:
    std::int64_t inside(std::int64_t index, std::int64_t length) const {
        if (index >= 0 && index < length)
            return index;
        if (!reflects(m_local.method) || length == 1)
            return std::clamp<std::int64_t>(index, 0, length - 1);
        const std::int64_t phase = std::abs(index) % (2 * length - 2);
        return std::min(phase, 2 * length - 2 - phase);
    }

    template <class T>
    std::vector<Moments> sumColumns(std::int64_t y) const {
        std::vector<Moments> columns(m_src.shape().rowSamples());
        for (int tap = 0; tap < std::ssize(m_down); ++tap) {
            const auto row = m_src.row<T>(static_cast<int>(inside(y + tap - std::ssize(m_down) / 2, m_src.height())));
            for (std::size_t index = 0; index < row.size(); ++index) {
                if (const double sample = row[index]; std::isfinite(sample))
                    columns[index].add({1, sample, sample * sample}, m_down[tap]);
            }
        }
        return columns;
    }

    Moments sumRow(const std::vector<Moments>& columns, std::size_t index) const {
        const auto x = static_cast<std::int64_t>(index / m_src.channels());
        const std::size_t channel = index % m_src.channels();
        Moments window;
        for (int tap = 0; tap < std::ssize(m_across); ++tap)
            window.add(columns[inside(x + tap - std::ssize(m_across) / 2, m_src.width()) * m_src.channels() + channel],
                       m_across[tap]);
        return window;
    }

    template <class T>
    std::vector<Survey> survey(const StopCheck& check) const {
        std::vector<Survey> surveys(m_src.channels());
        for (int y = 0; m_local.method == LocalMethod::Wolf && y < m_src.height(); ++y) {
            const std::vector<Moments> columns = sumColumns<T>(y);
            for (std::size_t index = 0; index < columns.size(); ++index) {
                check.throwIfStopped();
                Survey& found = surveys[index % surveys.size()];
                found.greatestSpread = std::max(found.greatestSpread, sumRow(columns, index).spread());
                if (const double sample = m_src.row<T>(y)[index]; std::isfinite(sample))
                    found.lowest = std::min(found.lowest, sample);
            }
        }
        return surveys;
    }

    /// How far the threshold lies above the window's mean.
    double lift(double mean, double spread, const Survey& whole) const {
        const double k = m_local.k;
        const double r = m_local.spreadScale(m_src.depth());
        switch (m_local.method) {
        case LocalMethod::Niblack:
            return -k * spread;
        case LocalMethod::Wolf:
            return k * (mean - whole.lowest) * ((whole.greatestSpread > 0 ? spread / whole.greatestSpread : 0) - 1);
        case LocalMethod::Nick:
            return k * std::sqrt(2 * spread * spread + mean * mean);
        case LocalMethod::Phansalkar:
            return mean * (2 * std::exp(-5 * mean / r) + k * (spread / r - 1));
        default:
            return mean * k * (spread / r - 1);
        }
    }

    /// The sample's own threshold, if rounding had moved it by `error`.
    template <class T>
    double level(double mean, double spread, const Survey& whole, double error) const {
        if (!usesSpread(m_local.method))
            return std::is_integral_v<T> ? std::nearbyint(mean + error) - m_offset
                                         : saturate<float>(mean + error - m_offset);
        const double value = mean + lift(mean, spread, whole) + error;
        const bool isRounded = m_local.method == LocalMethod::Wolf || m_local.method == LocalMethod::Nick;
        return !std::is_integral_v<T> ? saturate<float>(value)
               : isRounded            ? std::max(0.0, std::nearbyint(value))
                                      : value;
    }

    const Image& m_src;
    ThresholdParams m_output;
    LocalParams m_local;
    double m_offset;
    std::vector<double> m_down;
    std::vector<double> m_across;
};

} // namespace

Image hostLocalThreshold(const Image& src, const ThresholdParams& output, const LocalParams& local,
                         const std::stop_token& stop) {
    const LocalRule rule(src, output, local);
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        rule.apply<T>([&](int y, std::size_t index, T value, bool) { dst.row<T>(y)[index] = value; }, stop);
    });
    return dst;
}

std::size_t countLocalDifferences(const Image& src, const ThresholdParams& output, const LocalParams& local,
                                  const Image& result) {
    const LocalRule rule(src, output, local);
    Image expected(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        rule.apply<T>([&](int y, std::size_t index, T value, bool doubtful) {
            const T found = result.row<T>(y)[index];
            const bool isEitherOutcome = found == T{} || found == saturate<T>(output.maxval);
            expected.row<T>(y)[index] = doubtful && isEitherOutcome ? found : value;
        });
    });
    return countDifferences(result, expected);
}

} // namespace umatscope

#pragma once

#include "engine/image/Image.h"

#include <random>

namespace umatscope {

/// Uniform over the whole range on integer depths, and over -1000 to 1000 on floats.
Image randomImage(const Shape& shape, std::uint64_t seed = 1);

/// A seeded source of small choices.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_engine(seed) {}

    int between(int lowest, int highest) { return std::uniform_int_distribution(lowest, highest)(m_engine); }
    double real(double lowest, double highest) { return std::uniform_real_distribution(lowest, highest)(m_engine); }
    Rect rectIn(const Shape& shape);

private:
    std::mt19937_64 m_engine;
};

} // namespace umatscope

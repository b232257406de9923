#include "engine/userkernel/helper/LikelyCause.h"

#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/userkernel/binding/Corrections.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

bool isGuessed(const BoundPass& pass) {
    return pass.order != BoundPass::Order::Grid || pass.global.size() != 2 ||
           std::ranges::any_of(pass.arguments, [](const BoundArgument& each) {
               return each.isImage() && each.form == BoundArgument::Form::Packed;
           });
}

} // namespace

std::string likelyCause(const KernelPlan& plan, const std::string& text, const BindingTrial& works) {
    constexpr double patienceMs = 8000;
    const Stopwatch spent;
    std::vector<std::string> guesses;
    for (const BoundPass& pass : plan.passes) {
        if (!isGuessed(pass))
            continue;
        // Without a picture, nothing would show that another range still reaches every pixel.
        for (const Correction& suspect : pass.result() != nullptr ? suspectsOf(pass) : std::vector<Correction>()) {
            if (spent.ms() < patienceMs && works(corrected(text, plan, pass, suspect.lines)))
                return fmt::format(
                    "The likely cause is the {} of the kernel {}. With \"// umat: {}\" above it, it stays "
                    "within its buffers and writes the picture.",
                    suspect.lines[0].starts_with("global") ? "range" : "count of channels", pass.entry,
                    join(suspect.lines, "\" and \"// umat: "));
        }
        for (const ArgumentRow& row : argumentRowsOf(plan, pass))
            guesses.push_back(row.names + " is " + row.text);
    }
    return guesses.empty()
               ? ""
               : fmt::format(
                     "The cause is the kernel's own bounds, or one of these guesses: {}. The lines \"umat: global\", "
                     "\"umat: bind\" and \"umat: buffer\" correct a guess.",
                     join(guesses, "; "));
}

} // namespace umatscope

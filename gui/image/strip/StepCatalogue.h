#pragma once

#include "gui/image/strip/StepActions.h"

namespace umatscope {

/// Something that a "+" can put into the chain: a step, a method of the threshold, or an example kernel.
struct Offer {
    QString title;
    QString help;
    /// What else people call it, with a space between each two words.
    QString synonyms;
    /// Where it goes, such as "before the threshold". Empty if it goes where it was asked for.
    QString place;
    /// Why the chain would fail with it. Empty if it can be taken.
    QString obstacle;
    std::function<void()> take;
    /// An obstacle that takes some work to find, so it is sought only once the user is about to take the offer.
    std::function<QString()> findObstacle = [] { return QString(); };
};

/// All there is to offer at the "+" behind a card. `isResultAMask` matters only where the result is a user's kernel's.
std::vector<Offer> offersAfter(std::optional<std::size_t> card, Workbench& workbench, StepActions& actions,
                               bool isResultAMask);

/// The offers that answer to the words, with the best first. Without words, they are those that go where they were
/// asked for.
std::vector<Offer> offersMatching(const std::vector<Offer>& offers, const QString& words);

} // namespace umatscope

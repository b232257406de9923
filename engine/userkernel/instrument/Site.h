#pragma once

#include "engine/userkernel/syntax/Type.h"

namespace umatscope {

/// What a copy of a kernel watches.
enum class Aim : std::uint8_t {
    /// The mistakes of all work-items.
    Mistakes,
    /// The values and the mistakes of one work-item.
    Item,
    /// One expression in all work-items.
    Expression,
    /// How a sample of the work-items runs, branches and accesses memory.
    Cost,
};

/// One place at which a copy of a kernel reports.
struct Site {
    enum class Kind : std::uint8_t {
        Statement,
        /// One of the two values of a ?:.
        Arm,
        /// The start of a loop's body.
        Round,
        Switch,
        /// The condition of an if or of a ?:.
        Branch,
        /// A value that the followed work-item notes.
        Note,
        /// A call of a costly function, whose results are compared between work-items.
        Math,
        Access,
        Pixel,
        /// The read of a variable that has no initialiser, or with a label the end of a function that owes a result.
        Variable,
        /// A signed sum, difference or product.
        Overflow,
        Narrowing,
        Division,
        /// A real number that is computed.
        Real,
        /// A condition on which a barrier depends. Its line is the barrier's.
        Barrier,
    };

    Kind kind = Kind::Statement;
    int line = 0;
    /// The name of a value, a variable or a function, or an operator.
    std::string label;
    syntax::Type type;

    // These are for an access.
    syntax::Space space = syntax::Space::Private;
    bool reads = false;
    bool writes = false;
    bool isAtomic = false;

    /// Of a Note: where its words start among the log's values.
    std::size_t valuesAt = 0;
    /// A rough count of a GPU's instructions for one visit, and of those that work on doubles.
    double work = 0;
    double doubleWork = 0;
    /// The same for one pass through the functions that it calls, which have their own sites too.
    double calledWork = 0;
    /// Of a Branch, a Switch or a Round: the site after those of its body, and the one after those of its else.
    std::size_t bodyEnd = 0;
    std::size_t elseEnd = 0;
    /// Of a Round: the site that counts how often its loop starts.
    std::size_t loopHead = 0;

    bool maySplit() const { return kind == Kind::Round || kind == Kind::Switch || kind == Kind::Branch; }
};

/// An argument of the kernel, or a variable whose accesses are watched.
struct WatchedObject {
    std::string name;
    /// It is 0 unless it is a row of numbers or vectors.
    std::size_t elementBytes = 0;
    bool isImage = false;
};

/// The text of a copy of a kernel, and what its log means.
struct Rewritten {
    std::string text;
    std::vector<Site> sites;
    /// The kernel's arguments come first.
    std::vector<WatchedObject> objects;
    /// In sentences: what the copy cannot follow, by line.
    std::vector<std::string> unfollowed;
    std::size_t valueWords = 0;
    /// Of the one expression.
    std::size_t lanes = 0;
    bool hasVotes = false;
    /// It orders its work-items in a way that the copy does not know.
    bool hidesOrder = false;
    /// It asks whether numbers are NaNs, so it expects some.
    bool expectsNan = false;
};

} // namespace umatscope

#pragma once

#include "engine/userkernel/instrument/Site.h"
#include "engine/userkernel/syntax/Syntax.h"

#include <functional>

namespace umatscope {

/// Writes a copy of a kernel and of the functions that it calls, with calls of kernels/instrument put in.
class Rewriter {
public:
    using Node = syntax::Node;
    using Symbol = syntax::Symbol;
    using Type = syntax::Type;

    struct Order {
        Aim aim = Aim::Mistakes;
        std::string entry;
        /// Goes before the kernel's definition.
        std::string attributes;
        /// For Aim::Expression: its line, and unless only the places are wanted, the expression and which of them.
        int line = 0;
        const Node* expression = nullptr;
        std::size_t place = 0;
        /// For Aim::Mistakes: whether the copy can also sum the rows that it accesses.
        bool sumsRows = false;
    };

    /// Throws Error if the source has no such kernel, or one of its functions cannot be read.
    Rewriter(const syntax::Syntax& syntax, Order order);

    const Rewritten& rewritten() const { return m_out; }
    /// The lexemes at which an expression on the order's line could be taken, the best one last.
    const std::vector<std::size_t>& places() const { return m_places; }

private:
    using Rewrite = std::function<std::string(const Node&)>;

    /// What lies around a statement.
    struct Flow {
        /// All conditions around the statement are put to a vote.
        bool isVoted = true;
        const Node* loop = nullptr;
        const Node* outermostLoop = nullptr;
        bool breaksSwitch = false;
        std::size_t switchSite = 0;
    };

    /// An lvalue taken apart.
    struct Path {
        /// What is left without the lanes at its end, which has an address.
        const Node* addressed = nullptr;
        /// A variable, or the node that follows a pointer.
        const Node* root = nullptr;
        bool isMemory = false;
    };

    /// What is done with memory.
    struct Use {
        bool reads = false;
        bool writes = false;
        bool isAtomic = false;
        /// A call of umat_stored follows.
        bool givesValue = false;
    };

    // Rewriter.cpp has the program, its functions, and what all parts share.
    void collect(const Node& node, std::vector<const syntax::Function*>& pending);
    void findBarriers();
    std::string function(const syntax::Function& written);
    std::string prologue(const syntax::Function& written, bool isEntry);
    std::string_view word(std::size_t place) const { return m_syntax.word(place); }
    int lineOf(const Node& node) const;
    bool findsMistakes() const { return m_order.aim <= Aim::Item && !m_isPlain; }
    bool watchesMemory() const { return m_order.aim != Aim::Expression && !m_isPlain; }
    bool counts() const { return (m_order.aim == Aim::Item || m_order.aim == Aim::Cost) && !m_isPlain; }
    std::size_t addSite(Site site);
    /// The node's lexemes, with each of its parts rewritten.
    std::string copy(const Node& node, const Rewrite& rewrite) const;
    /// A variable of the function at hand.
    std::string temporary(const std::string& type);
    /// Puts a definition in front of the program, once.
    void define(const std::string& text);
    /// Uses a macro such as UMAT_NOTED for a type, and gives the name of the function that it defines.
    std::string instantiate(std::string_view macro, const Type& type);
    void cannotFollow(int line, const std::string& what);
    void addWork(const Type& type, double instructions);

    // RewriteStatements.cpp
    std::string statement(const Node& node, const Flow& flow);
    std::string block(const Node& node, const Flow& flow);
    std::string body(const Node& node, const Flow& flow, const std::string& start, const std::string& end = {});
    std::string switchStatement(const Node& node, const Flow& flow);
    std::string ifStatement(const Node& node, const Flow& flow);
    std::string loop(const Node& node, const Flow& flow);
    std::string notedCounters(const Node& step);
    std::string jump(const Node& node, const Flow& flow);
    std::string declaration(const Node& node, bool mayAppend);
    /// The statements that give an array or a struct without an initialiser its origin.
    std::string startWatching(const Symbol& variable);
    std::string initialiser(const Node& node, const Type& type);
    /// An expression whose value is not used.
    std::string effect(const Node& node);
    std::string passed(const Node& node, Site::Kind kind = Site::Kind::Statement);
    std::string noted(const std::string& text, const Type& type, int line, const std::string& label);
    std::string labelOf(const Node& target) const;
    std::string offer(std::size_t place, std::size_t first, std::size_t last);
    std::string condition(const Node& node, int barrierLine);
    int barrierWithin(std::size_t first, std::size_t end) const;
    int barrierMissedBy(const Node& jump, const Flow& flow) const;

    // RewriteExpressions.cpp
    std::string value(const Node& node);
    /// Without any site, for sizeof and __typeof__.
    std::string plain(const Node& node);
    std::string unchecked(const Node& node);
    std::string operation(const Node& node, std::string_view mark, const std::string& left, const std::string& right);
    std::string prefixed(const Node& node);
    std::string conditional(const Node& node);
    std::string countedConditional(const Node& node);
    std::string converted(const Node& node, const Type& to);
    std::string narrowed(const std::string& text, const Type& from, const Type& to, int line);
    std::string real(const std::string& text, const Type& type, int line);
    std::string loaded(const std::string& text, const Type& type);

    // RewriteAssignments.cpp
    std::string assignment(const Node& node);
    std::string assignmentToVariable(const Node& node, const Node& name);
    std::string assignmentToMemory(const Node& node, const Path& path);
    std::string newValue(const Node& node, const std::string& old, const std::string& operand);

    // RewriteCalls.cpp
    std::string call(const Node& node);
    std::string callOfMath(const Node& node);
    std::string callOfSource(const Node& node);
    std::string vectorAccess(const Node& node);
    std::string imageAccess(const Node& node);
    std::string pointerArgument(const Node& call, const Node& pointer);

    // RewriteAccesses.cpp
    Path pathOf(const Node& lvalue) const;
    /// Whether each access to it is watched, though no pointer is involved.
    static bool isMemory(const Symbol& variable);
    static bool hasSetFlag(const Symbol& variable);
    /// A bit for each lane of its variable that an lvalue names. Nothing if that cannot be told.
    std::optional<unsigned> laneBits(const Node& lvalue) const;
    static std::string originName(const Symbol& variable);
    std::string load(const Node& node);
    /// An lvalue, without an access to it. With a site, inner indices are checked.
    std::string place(const Node& node, std::optional<std::size_t> site = {});
    /// A part of a Subscript or of Lanes other than the first.
    std::string index(const Node& whole, const Node& part, std::optional<std::size_t> site);
    /// The lvalue with another text for its addressed part.
    std::string around(const Node& lvalue, const Node& addressed, const std::string& text);
    /// The call of umat_at for an lvalue in memory. Its site is m_lastAccess.
    std::string access(const Node& lvalue, const Path& path, Use use);
    /// The lvalue at such an address.
    std::string through(const Node& lvalue, const Path& path, const std::string& address);
    std::size_t accessSite(int line, syntax::Space space, Use use);
    std::string watched(std::size_t site, Use use, const std::string& address, const std::string& origin,
                        const std::string& extent);
    std::string stored(std::size_t site, const std::string& name, const Type& type);
    /// The umat_origin of a pointer, an image or a sampler. It holds once that expression has been evaluated.
    std::string origin(const Node& node);
    std::string originOfPlace(const Node& lvalue);
    std::string originOfVariable(const Symbol& variable, bool isDeclaration = false);
    std::string originOfSampler(std::size_t first, std::size_t end);
    std::string lose(const Node& pointer, const std::string& what);
    /// The pointer, which leaves its origin in that variable.
    std::string comingFrom(const Node& pointer, const std::string& kept);
    std::size_t objectOf(const Symbol& variable);

    const syntax::Syntax& m_syntax;
    Order m_order;
    Rewritten m_out;
    std::vector<std::size_t> m_places;
    std::set<std::string, std::less<>> m_called;
    std::set<std::string> m_defined;
    std::string m_definitions;
    std::set<std::string> m_unfollowed;
    std::map<const Symbol*, std::size_t> m_objects;
    /// The arrays whose origins lie in variables, and the conditionals whose origins do.
    std::set<const Symbol*> m_withOrigin;
    std::map<const Node*, std::string> m_chosenOrigins;
    /// The places of the calls of barriers, and of the functions that hold any.
    std::set<std::size_t> m_barriers;
    std::set<std::string, std::less<>> m_withBarrier;
    std::map<std::string, double, std::less<>> m_workOfFunctions;
    /// A bit for each space in which every write is seen, so that unset bytes can be told.
    unsigned m_trackedSpaces = 7;
    std::set<syntax::Space> m_writtenSpaces;

    // These are of the function at hand.
    const syntax::Function* m_function = nullptr;
    std::string m_variables;
    std::size_t m_temporaries = 0;
    /// The site that the work of an operator counts for.
    std::optional<std::size_t> m_working;
    std::size_t m_lastAccess = 0;
    /// The checked operators around the node at hand.
    std::size_t m_checksAround = 0;
    bool m_isPlain = false;
    /// Both ways of a choice between vectors are computed, so a division there may meet a zero on purpose.
    bool m_isSpeculative = false;
};

} // namespace umatscope

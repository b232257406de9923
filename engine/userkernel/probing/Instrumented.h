#pragma once

#include "engine/userkernel/probing/Outline.h"
#include "engine/userkernel/probing/ProbeOrder.h"

#include <functional>
#include <optional>

namespace umatscope {

/// One place at which a probed kernel reports.
struct ProbeSite {
    /// NotTaken always follows Taken.
    enum class Kind : std::uint8_t { Expression, Passed, Round, Taken, NotTaken };

    Kind kind = Kind::Expression;
    int line = 0;
    /// For an Expression, with what it is called.
    std::string expression;
    std::string label;
};

/// A source with calls of kernels/probe.cl put in. Its lines keep their numbers.
class Instrumented {
public:
    /// For one expression the sites are the places where it could be taken, the best one last. Without
    /// `entersFunctions`, only the kernel itself has sites. Throws Error if the source shows no such kernel.
    Instrumented(std::string_view source, const Outline& outline, const std::string& entry, const ProbeOrder& order,
                 bool entersFunctions);

    const std::vector<ProbeSite>& sites() const { return m_sites; }
    /// The whole program, with the sites that `isOn`.
    std::string text(const std::function<bool(std::size_t)>& isOn) const;
    /// The site on that line of such a text, as a build log counts it. Some drivers follow #line there, and others do
    /// not.
    std::optional<std::size_t> siteOn(int line, std::string_view text) const;

private:
    struct Insertion {
        std::size_t offset = 0;
        /// The line that goes on after a site.
        int line = 0;
        std::string text;
        std::optional<std::size_t> site;
    };

    void passLog(const Function& function);
    void walk(const Statement& statement);
    void walkBody(const Statement& owner, const Statement& body);
    void markStart(const Statement& owner, std::size_t token);
    void markSimple(const Statement& statement);
    void markJump(const Statement& statement);
    /// What the declarations and assignments among those tokens set.
    std::vector<std::string> targetsIn(std::size_t first, std::size_t end) const;
    std::string targetOf(std::size_t first, std::size_t end, bool isDeclaration) const;
    bool isHarmless(std::size_t first, std::size_t end) const;
    /// Each goes after that token.
    void addSite(std::size_t token, ProbeSite site);
    void insert(std::size_t token, std::string text) {
        m_insertions.push_back({m_outline.endOf(token), 0, std::move(text)});
    }
    /// For the expression of the order, if its line lies among those tokens.
    void offer(std::size_t token, std::size_t first, std::size_t last);

    std::string_view m_source;
    const Outline& m_outline;
    ProbeOrder m_order;
    std::string m_macros;
    std::vector<ProbeSite> m_sites;
    std::vector<Insertion> m_insertions;
};

} // namespace umatscope

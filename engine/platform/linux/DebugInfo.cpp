#include "engine/platform/DebugInfo.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <span>

namespace umatscope {
namespace {

template <class T>
using Allocated = std::unique_ptr<T, void (*)(void*)>;

/// The standard search would also ask servers for debug information.
const Dwfl_Callbacks localSearch{.find_debuginfo = dwfl_build_id_find_debuginfo,
                                 .section_address = dwfl_offline_section_address};

int numberOf(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
    return static_cast<int>(number);
}

std::string wholeName(Dwarf_Die* unit, const char* file) {
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return file == nullptr ? "" : Path(folder != nullptr ? folder : "") / file;
}

void addInliningCalls(Dwarf_Die* unit, Dwarf_Addr address, std::vector<SourcePlace>& places) {
    Dwarf_Files* files = nullptr;
    Dwarf_Die* scopes = nullptr;
    const int found = dwarf_getscopes(unit, address, &scopes);
    const Allocated<Dwarf_Die> ownedScopes(scopes, std::free);
    if (found <= 0 || dwarf_getsrcfiles(unit, &files, nullptr) != 0)
        return;
    // Those scopes lead to where an inlined function is defined, and these to where it was called.
    Dwarf_Die* parents = nullptr;
    const int count = dwarf_getscopes_die(scopes, &parents);
    const Allocated<Dwarf_Die> ownedParents(parents, std::free);
    for (Dwarf_Die& scope : std::span(parents, std::max(0, count))) {
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            places.push_back({wholeName(unit, dwarf_filesrc(files, numberOf(scope, DW_AT_call_file), nullptr, nullptr)),
                              numberOf(scope, DW_AT_call_line), numberOf(scope, DW_AT_call_column)});
    }
}

} // namespace

struct DebugInfo::Reader {
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> session{dwfl_begin(&localSearch), dwfl_end};
    Dwfl_Module* module = nullptr;
};

DebugInfo::DebugInfo(const Path& file) : m_reader(std::make_unique<Reader>()) {
    m_reader->module = dwfl_report_elf(m_reader->session.get(), "", file.c_str(), -1, 0, true);
    dwfl_report_end(m_reader->session.get(), nullptr, nullptr);
}

DebugInfo::~DebugInfo() = default;

std::vector<SourcePlace> DebugInfo::placesAt(std::uint64_t address) const {
    std::vector<SourcePlace> places;
    Dwarf_Addr bias = 0;
    // Each unit is asked, since Clang writes no index of their addresses.
    for (Dwarf_Die* unit = nullptr;
         places.empty() && (unit = dwfl_module_nextcu(m_reader->module, unit, &bias)) != nullptr;) {
        Dwarf_Line* row = dwarf_haspc(unit, address - bias) > 0 ? dwarf_getsrc_die(unit, address - bias) : nullptr;
        if (row == nullptr)
            continue;
        SourcePlace& place = places.emplace_back(SourcePlace{wholeName(unit, dwarf_linesrc(row, nullptr, nullptr))});
        dwarf_lineno(row, &place.line);
        dwarf_linecol(row, &place.column);
        addInliningCalls(unit, address - bias, places);
    }
    return places;
}

std::string DebugInfo::functionAt(std::uint64_t address) const {
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(m_reader->module, address, &offset, &symbol, nullptr, nullptr, nullptr);
    if (name == nullptr || offset >= symbol.st_size)
        return {};
    const Allocated<char> demangled(abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
    return demangled && std::string_view(name).starts_with("_Z") ? demangled.get() : name;
}

bool isSystemSource(const std::string& file) {
    return file.starts_with("/usr/") && !file.starts_with("/usr/src/") && !file.starts_with("/usr/local/src/");
}

} // namespace umatscope

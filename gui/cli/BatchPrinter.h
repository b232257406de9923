#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/batch/Batch.h"

namespace umatscope {

/// Prints what a batch does, as text or as rows of JSON.
class BatchPrinter : public BatchListener {
public:
    enum class Form : std::uint8_t { Text, Rows, RowsWithErrors };

    BatchPrinter(Form form, std::size_t images) : m_form(form), m_images(images) {}

    void reach(const Place& place) override;
    bool wantsShares() const override { return m_form != Form::Text; }
    void hearKernels(const Report& report) override;
    std::string describe(const RunRow& row) override;
    void tell(const std::string& description, const std::vector<std::string>& notices) override;
    void tellRace(const RunRow& row, const std::vector<Lap>& laps) override;
    void notice(const std::string& text) override;
    void fail(const Path& input, const Error& error) override;
    /// Only text about several images has one, and only if any of them is done.
    void printTotal(const BatchTotals& totals) const;

private:
    Form m_form;
    std::size_t m_images;
    Stopwatch m_started;
};

} // namespace umatscope

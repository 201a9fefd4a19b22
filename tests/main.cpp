#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>

#include "tests/support/sandbox.hpp"

namespace {

// A last line in the form that CI systems read.
struct Tally : doctest::IReporter {
    explicit Tally(const doctest::ContextOptions& /*options*/) {}
    void test_run_end(const doctest::TestRunStats& stats) override {
        fmt::print("{} passed, {} failed\n", stats.numTestCasesPassingFilters - stats.numTestCasesFailed,
                   stats.numTestCasesFailed);
    }
    void report_query(const doctest::QueryData& /*data*/) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData& /*data*/) override {}
    void test_case_reenter(const doctest::TestCaseData& /*data*/) override {}
    void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
    void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*signature*/) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData& /*data*/) override {}
    void log_message(const doctest::MessageData& /*data*/) override {}
    void test_case_skipped(const doctest::TestCaseData& /*data*/) override {}
};

}  // namespace

REGISTER_LISTENER("tally", 1, Tally);

int main(int count, char** arguments) {
    const stakes::Sandbox sandbox;
    setenv("RC_PARAMS", "seed=1 max_success=100", 0);
    return doctest::Context(count, arguments).run();
}

#include <Random123/philox.h>
#include <SDL.h>
#include <rapidcheck.h>
#include <set>

#include "engine/core/hash.hpp"
#include "engine/core/keys.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/random.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

TEST_CASE("random streams are Philox, keyed by purpose, trial and attempt") {
    const std::uint64_t key = hash("dots", 5);
    const auto expected =
        r123::Philox4x32()({{0, 0, 3, 2}}, {{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)}});
    CHECK(Random(5, "dots", 3, 2).bits() == expected[0]);
    CHECK(std::set{Random(5, "dots", 3, 2).bits(), Random(6, "dots", 3, 2).bits(), Random(5, "wait", 3, 2).bits(),
                   Random(5, "dots", 2, 3).bits()}
              .size() == 4);
    CHECK(hash("") == 0x2D06800538D394C2U);  // XXH3's published value
}

TEST_CASE("balanced orders put each item in each position, and after each other, equally often") {
    CHECK(rc::check([](std::uint64_t seed) {
        const int items = *rc::gen::inRange(2, 9);
        const int rows = items % 2 == 0 ? items : 2 * items;
        const int block = *rc::gen::inRange(0, 5);
        std::map<std::pair<int, int>, int> at;
        std::map<std::pair<int, int>, int> after;
        for (int place = block * rows; place < (block + 1) * rows; ++place) {
            const std::vector<int> order = balanced_order(seed, "x", place, items);
            for (int position = 0; position < items; ++position) {
                ++at[{order[position], position}];
                if (position > 0) ++after[{order[position - 1], order[position]}];
            }
        }
        RC_ASSERT(std::ssize(at) == items * items && std::ssize(after) == items * (items - 1));
        for (const auto& counts : {at, after}) {
            for (const auto& entry : counts) RC_ASSERT(entry.second == rows / items);
        }
    }));
}

TEST_CASE("parallel_for runs every job once, passes on the first failure, and can be cancelled") {
    std::vector<int> runs(1000);
    parallel_for({.threads = 4}, "", runs.size(), [&](std::size_t job) { ++runs[job]; });
    CHECK(std::ranges::count(runs, 1) == 1000);
    CHECK(refusal([] {
              parallel_for({.threads = 4}, "", 100, [](std::size_t job) {
                  if (job >= 7) throw std::runtime_error(std::to_string(job));
              });
          }) == "7");
    const std::atomic<bool> cancel = true;
    CHECK_THROWS_AS(parallel_for({.cancel = &cancel}, "", 5, [](std::size_t) {}), Cancelled);
}

TEST_CASE("key names and codes are SDL's") {
    for (const Key key : bindable_keys()) {
        CHECK(key_named(key_name(key)) == key);
        if (!is_button(key) && key != Key::enter)
            CHECK(key_name(key) == SDL_GetScancodeName(static_cast<SDL_Scancode>(key)));
    }
    CHECK(static_cast<int>(Key::enter) == SDL_SCANCODE_RETURN);
    CHECK(static_cast<int>(Key::escape) == SDL_SCANCODE_ESCAPE);
    CHECK(static_cast<int>(Key::click) >= SDL_NUM_SCANCODES);
}

TEST_CASE("names fold without case, spaces or Unicode variants, but keep their zeros") {
    CHECK(fold(" P 01") == fold("p01"));
    CHECK(fold("Zoe\u0308") == fold("ZOË"));
    CHECK(fold("007") != fold("7"));
}

}  // namespace
}  // namespace stakes

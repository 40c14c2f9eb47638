#include <gtest/gtest.h>

#include <array>
#include <map>

#include "text/base64.hpp"
#include "text/duration.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::text {
namespace {

using namespace std::chrono_literals;

TEST(Quoting, NothingReachesALogOrATerminalRaw) {
  const std::vector<std::array<std::string, 3>> cases{
      // The text, then what bare() and one_line() make of it.
      {"", "", ""},
      {"café", "café", "café"},
      {R"(a "b" \c)", R"(a \"b\" \\c)", R"(a "b" \c)"},
      {"a\r\nb\t", R"(a\r\nb\t)", R"(a\r\nb\t)"},
      {"\x1b[31m", R"(\x1b[31m)", R"(\x1b[31m)"},
      {std::string("a\0z", 3), R"(a\x00z)", R"(a\x00z)"},
      {"\xff", R"(\xff)", R"(\xff)"},
  };
  for (const auto& [text, escaped, line] : cases) {
    EXPECT_EQ(quote(text), '"' + escaped + '"');
    EXPECT_EQ(bare(text), escaped);
    EXPECT_EQ(one_line(text), line);
  }
}

TEST(Quoting, AbsurdlyLongTextIsCut) {
  const std::string longest(320, 'x');
  EXPECT_EQ(quote(longest), '"' + longest + '"');
  EXPECT_EQ(quote(longest + "x"), '"' + longest + "\"...");
  EXPECT_EQ(bare(longest + "x"), longest + "...");
}

TEST(Quoting, ACutInsideACharacterLeavesNoRawByte) {
  const std::string head(319, 'x');
  EXPECT_EQ(bare(head + "é"), head + R"(\xc3...)");
}

TEST(Words, OnlyAStarIsSpecialInAGlob) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {"a", "a", true},      {"a", "ab", false},       {"a", "A", false},       {"*", "", true},
      {"a*", "a", true},     {"*c", "abc", true},      {"*c", "cb", false},     {"a*a", "a", false},
      {"a**c", "ac", true},  {"a*b*c", "abbcc", true}, {"a*b*c", "acb", false}, {"*ab*b", "ab", false},
      {"a?c", "abc", false}, {"[a]", "[a]", true},
  };
  for (const auto& [pattern, word, matches] : cases) {
    EXPECT_EQ(matches_glob(pattern, word), matches) << pattern << " on " << word;
  }
}

TEST(Words, TheNearestSpellingIgnoresCase) {
  constexpr std::array<std::string_view, 3> candidates{"deny", "warn", "strip"};
  EXPECT_EQ(nearest_spelling("WARNING", candidates), "warn");
  EXPECT_EQ(nearest_spelling("stirp", candidates), "strip");
}

TEST(Durations, AreSpeltAsInGo) {
  for (const auto& [spelling, duration] : std::map<std::string, std::chrono::milliseconds>{
           {"0s", 0s}, {"500ms", 500ms}, {"1m30s", 90s}, {"1.5h", 90min}, {"90d", 2160h}}) {
    EXPECT_EQ(parse_duration(spelling), duration) << spelling;
  }
  for (const char* spelling : {"", "5", "s", "-1s", "1x", "1s ", "1e3s", "nans", "infs", "99999d"}) {
    EXPECT_FALSE(parse_duration(spelling)) << spelling;
  }
}

TEST(Base64, GoesBothWays) {
  for (const auto& [bytes, encoded] : std::map<std::string, std::string>{
           {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {std::string("\xff\0", 2), "/wA="}}) {
    EXPECT_EQ(to_base64(bytes), encoded);
    EXPECT_EQ(from_base64(encoded), bytes);
  }
  EXPECT_FALSE(from_base64("Zm9!"));
  EXPECT_FALSE(from_base64("Zm9"));
}

}  // namespace
}  // namespace ownerguard::text

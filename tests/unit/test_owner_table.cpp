#include <gtest/gtest.h>

#include "api/listing.hpp"
#include "index/owner_table.hpp"

namespace ownerguard::index {
namespace {

using kube::Deletion;

const std::string uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";

TEST(OwnerTable, FindsOnlyTheSameUidNameAndNamespace) {
  for (const std::string& uid : {uuid, std::string("not a UUID")}) {
    SCOPED_TRACE(uid);
    OwnerTable table;
    table.put({.ns = "here", .name = "a", .uid = uid});
    EXPECT_EQ(table.find({uid, "a"}, "here"), Deletion::none);
    EXPECT_FALSE(table.find({uid, "b"}, "here"));
    EXPECT_FALSE(table.find({uid, "a"}, "there"));
    EXPECT_FALSE(table.find({uid, "a"}, ""));
    EXPECT_FALSE(table.find({uid + "0", "a"}, "here"));
    EXPECT_EQ(table.namespace_of(PackedUid(uid)), "here");
  }
}

TEST(OwnerTable, AnyOtherSpellingIsAnotherUid) {
  for (std::size_t position = 0; position < uuid.size(); ++position) {
    for (const char letter : std::string_view("09afAFg-")) {
      std::string other = uuid;
      other[position] = letter;
      EXPECT_EQ(PackedUid(other) == PackedUid(uuid), other == uuid) << other;
    }
  }
}

TEST(OwnerTable, FollowsAnObjectThroughItsDeletion) {
  OwnerTable table;
  table.put({.ns = "here", .name = "stays", .uid = "1"});
  for (const Deletion deletion :
       {Deletion::none, Deletion::pending, Deletion::foreground, Deletion::orphan}) {
    table.put({.ns = "here", .name = "goes", .uid = uuid, .deletion = deletion});
    EXPECT_EQ(table.find({uuid, "goes"}, "here"), deletion);
    EXPECT_EQ(table.size(), 2U);
  }
  table.erase(PackedUid(uuid));
  table.erase(PackedUid(uuid));
  EXPECT_FALSE(table.namespace_of(PackedUid(uuid)));
  EXPECT_EQ(table.namespace_of(PackedUid("1")), "here");
}

TEST(OwnerTable, IgnoresAnObjectWithNoUid) {
  OwnerTable table;
  table.put({.name = "a"});
  EXPECT_FALSE(table.find({"", "a"}, ""));
}

TEST(OwnerTable, KeepsItsNamespacesThroughGrowthAndAMove) {
  constexpr int count = 5000;
  const auto ns_of = [](int number) { return "ns-" + std::to_string(number % 700); };
  OwnerTable relisted;
  for (int number = 0; number < count; ++number) {
    relisted.put({.ns = ns_of(number), .name = "a", .uid = std::to_string(number)});
  }
  OwnerTable table;
  table = std::move(relisted);
  for (int number = 0; number < count; ++number) {
    const PackedUid uid(std::to_string(number));
    ASSERT_EQ(table.namespace_of(uid), ns_of(number));
    table.erase(uid);
  }
  EXPECT_EQ(table.size(), 0U);
}

TEST(FieldSelector, ANameCannotAddATerm) {
  for (const auto& [name, escaped] : kube::StringMap{
           {"system:web-1.a", "system:web-1.a"},
           {"a,metadata.name!=b", R"(a\,metadata.name!\=b)"},
           {R"(a\,)", R"(a\\\,)"},
       }) {
    EXPECT_EQ(api::select_name(name), "metadata.name=" + escaped);
  }
}

}  // namespace
}  // namespace ownerguard::index

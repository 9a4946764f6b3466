#include "Translate/Edits.h"
#include "Translate/SupportCode.h"

#include <gtest/gtest.h>

using namespace gpuport;

TEST(Edits, WrapsNestByRange) {
  EditList Edits;
  Edits.wrap({0, 1}, "f(", ")", "inner");
  Edits.wrap({0, 5}, "g[", "]", "outer");
  Edits.wrap({4, 5}, "h<", ">", "inner");
  Edits.replace({4, 5}, "c", "names");
  EXPECT_EQ(Edits.apply("a + b").Text, "g[f(a) + h<c>]");
}

TEST(Edits, OverlapsAreConflictsAndRepeatsAreNot) {
  EditList Edits;
  Edits.replace({0, 3}, "x", "first");
  Edits.replace({0, 3}, "x", "first");
  EXPECT_TRUE(Edits.apply("abcd").Conflicts.empty());
  Edits.replace({2, 4}, "y", "second");
  EditedText Result = Edits.apply("abcd");
  EXPECT_EQ(Result.Text, "xd");
  ASSERT_EQ(Result.Conflicts.size(), 1U);
  EXPECT_EQ(Result.Conflicts[0].Rewrite, "second");
}

TEST(Edits, LinesKnowTheirOrigin) {
  EditList Edits;
  Edits.insertLines(2, "new\n", "opening");
  EXPECT_EQ(Edits.apply("a\nb\nc").LineOrigins,
            (std::vector<unsigned>{0, 2, 2, 4}));
}

TEST(SupportCode, HoldsOnlyWhatIsNeededInOrder) {
  std::string Text = renderSupport({"any_sync"}, /*Guarded=*/false);
  EXPECT_LT(Text.find("unsigned ballot_sync("), Text.find("int any_sync("));
  EXPECT_EQ(Text.find("shfl"), std::string::npos);
}

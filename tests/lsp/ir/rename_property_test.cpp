// Renames every name of a sample. The samples spell out what must go together: each name there has
// a suffix, `%a_1` or `%a_2`, that tells apart the things which share the name `%a`. The server
// sees the text without the suffixes.
#include <regex>
#include <set>

#include <gtest/gtest.h>

#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

constexpr StringRef kSamples[] = {
    R"(acme.global private @state_1 : i32
acme.func @g_1(!acme.ptr)
acme.func @f_1(%p_2: !acme.ptr, %n_1: index) -> (%p_2) {
  acme.call @g_1(%p_2) : (!acme.ptr) -> ()
  acme.store %n_1, @state_1 on(#acme.device<@state_1>)
  acme.br ^next_1(%n_1 : index)
^next_1(%i_1: index):
  %r_1:2 = acme.dispatch[%i_1](%p_2) : (!acme.ptr{%n_1}) -> (%p_2{%n_1}, i8) =
      (%a_1: !acme.ref, %p_3: !acme.ref) {
    %r_2 = acme.load %a_1, %p_3 : i8
    acme.br ^next_2
  ^next_2:
    acme.return %r_2
  } count(%a_2: index) -> (index, index) {
    acme.return %a_2, %a_2 : index, index
  }
  acme.return %r_1#0 : !acme.ptr
}
acme.initializer {
  acme.call @f_1() : () -> ()
})",
    R"(module @outer_1 {
  acme.executable private @ex_1 {
    acme.export public @entry_1 workgroups(%n_1: index) -> (index) {
      acme.return %n_1 : index
    }
    builtin.module {
      func.func @entry_1(%n_2: index) { return }
    }
  }
  module @inner_1 {
    func.func private @main_2()
  }
  func.func @main_1(%n_3: index, %b_1: !acme.buffer) {
    %t_1 = acme.execute with(%b_1 as %c_1: !acme.buffer{%n_3}) {
      acme.dispatch @ex_1::@entry_1[%n_3] {
        ro %c_1[%n_3 for %n_3] : !acme.buffer{%n_3}
      }
    } => !acme.time
    scf.for %i_1 = %n_3 to %n_3 step %n_3 {
      acme.launch @inner_1::@main_2 threads(%x_1) in (%y_1 = %i_1) {
        acme.use %x_1, %y_1, %t_1
      }
    }
    scf.for %i_2 = %n_3 to %n_3 step %n_3 {
      %broken_1 = arith.addi %i_2,, %n_3 : index
      acme.use %broken_1
    }
    return
  }
})",
    R"(acme.graph @g_1(%in_1: i1) {
  acme.register %later_1 {
    acme.use %later_1, %in_1
  }
  %later_1 = acme.wire : i1
  %w_1:2 = acme.while(%s_1 = %in_1, %in_2 = %later_1) : i1, i1 cond {
    acme.return %s_1 : i1
  } do {
    acme.return %s_1, %in_2 : i1, i1
  }
  "acme.def"() {sym_name = "d"} : () -> ()
})",
};

struct Sample {
  explicit Sample(StringRef labelled) {
    const std::regex name(R"(([%^@][a-z]+)_\d)");
    std::string rest = labelled.str();
    for (std::smatch match; std::regex_search(rest, match, name); rest = match.suffix()) {
      text += match.prefix();
      places.emplace_back(Range::at(text.size(), match.length(1)), match.str());
      text += match.str(1);
    }
    text += rest;
  }

  /// The labelled names at the places of the edits.
  std::multiset<std::string> labelsOf(ArrayRef<Edit> edits) const {
    std::multiset<std::string> labels;
    for (const auto& [range, label] : places) {
      const auto isHere = [&](const Edit& edit) { return edit.range == range; };
      if (llvm::any_of(edits, isHere)) labels.insert(label);
    }
    return labels;
  }

  size_t countOf(const std::string& label) const {
    return llvm::count_if(places, [&](const auto& place) { return place.second == label; });
  }

  std::string text;
  std::vector<std::pair<Range, std::string>> places;
};

TEST(IrRename, ChangesEveryPlaceOfWhateverItChanges) {
  for (const StringRef labelled : kSamples) {
    const Sample sample(labelled);
    const MarkedIr ir(sample.text);
    for (const auto& [range, label] : sample.places) {
      const Result<std::vector<Edit>> edits = ir.analysis->rename(range.begin + 1, "fresh");
      ASSERT_TRUE(edits) << label << ": " << edits.error().message;
      const std::multiset<std::string> changed = sample.labelsOf(*edits);
      EXPECT_EQ(changed.size(), edits->size()) << label;
      EXPECT_TRUE(changed.contains(label)) << label;
      for (const std::string& other : changed) {
        EXPECT_EQ(changed.count(other), sample.countOf(other)) << other << " with " << label;
      }
    }
  }
}

TEST(IrRename, NeverTakesANameThatIsInScope) {
  const Sample sample(kSamples[1]);
  const MarkedIr ir(sample.text);
  const auto isRefused = [&](StringRef label, StringRef newName) {
    const auto place =
        llvm::find_if(sample.places, [&](const auto& each) { return each.second == label; });
    return !ir.analysis->rename(place->first.begin + 1, newName);
  };
  EXPECT_TRUE(isRefused("%c_1", "n"));
  EXPECT_TRUE(isRefused("%b_1", "x"));
  EXPECT_TRUE(isRefused("%x_1", "y"));
  EXPECT_TRUE(isRefused("@ex_1", "main"));
  EXPECT_FALSE(isRefused("%c_1", "i"));
  EXPECT_FALSE(isRefused("%n_2", "b"));
}

}  // namespace
}  // namespace oplens::test

#include <random>

#include <gmock/gmock.h>

#include "core/exec/values/compare.h"
#include "core/exec/values/convert.h"
#include "core/exec/values/npy.h"
#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

Result<View, std::string> read(StringRef text) {
  const auto spec = ValueSpec::split(text);
  if (!spec) return spec.error();
  const View view = *View::allocate(std::make_shared<MemoryBudget>(), *spec->element,
                                    spec->shape.value_or(Indices()));
  if (const auto reason = fillFrom(view, *spec->content, 0)) return *reason;
  return view;
}

std::string textOf(const Result<View, std::string>& view) {
  return view ? valueText(*view) : view.error();
}

std::string fromNpy(StringRef bytes) {
  return textOf(readNpy(bytes, std::make_shared<MemoryBudget>()));
}

std::string npy(const std::string& dictionary, const std::string& data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size());
  return "\x93NUMPY"s + version + '\0' + length + dictionary + data;
}

TEST(ValueSyntax, ReadsEveryForm) {
  EXPECT_EQ(textOf(read("2x2xi8=[1, 2] [0xFF, 128]")), "2x2xi8=1,2,-1,-128");
  EXPECT_EQ(textOf(read("4x16xi8=-1")), "4x16xi8=-1");
  EXPECT_EQ(textOf(read("3xindex=iota")), "3xindex=0,1,2");
  EXPECT_EQ(textOf(read("0x3xf32=")), "0x3xf32=");
  EXPECT_EQ(textOf(read("4xf16=.1,-inf,nan,0x3C00")), "4xf16=0.1,-inf,nan,1");
  EXPECT_EQ(textOf(read("3xcomplex<f32>=1e-3-2e+2i,-3i,4")), "3xcomplex<f32>=0.001-200i,0-3i,4+0i");
}

TEST(ValueSyntax, NamesWhatIsWrong) {
  EXPECT_EQ(textOf(read("i8=256")), "256 does not fit in i8");
  EXPECT_EQ(textOf(read("ui8=-1")), "-1 does not fit in ui8");
  EXPECT_EQ(textOf(read("f16=1e9")), "1e9 does not fit in f16");
  EXPECT_EQ(textOf(read("i32=1.5")), "'1.5' is not a value of type i32");
  EXPECT_EQ(textOf(read("3xi8=1,2")), "3xi8 takes 3 elements or a single one, but there are 2");
  EXPECT_EQ(textOf(read("2xfloat=1")), "'2xfloat' is not a type such as f32 or 2x3xi8");
}

TEST(ValueText, AnyBitsReadBackTheSame) {
  std::mt19937_64 random(1);
  for (const StringRef name :
       {"i1", "i13", "f8E5M2", "f16", "bf16", "f32", "f64", "complex<f32>"}) {
    const View view = *read(("64x" + name + "=0").str());
    for (int64_t position = 0; position < view.count(); ++position) {
      const unsigned width = view.load(0).bits.getBitWidth();
      view.store(position, {view.element, llvm::APInt(64, random()).zextOrTrunc(width)});
    }
    EXPECT_EQ(differenceBetween(*read(valueText(view)), view), std::nullopt);
  }
}

TEST(ValueText, TablesAreAlignedAndShortened) {
  EXPECT_EQ(tableText(*read("2x1x2xi32=1,-200,30,4")),
            "  [0, :, :]\n     1  -200\n  [1, :, :]\n    30     4\n");
  EXPECT_EQ(tableText(*read("1000xi32=iota")), "    0    1    2    3  ...  996  997  998  999\n");
}

TEST(Compare, GivesTheLargestErrors) {
  const auto errors = [](StringRef actual, StringRef expected, double tolerance = 0) {
    const std::string text =
        differenceBetween(*read(actual), *read(expected), tolerance).value_or("");
    return StringRef(text).rsplit("\n  ").second.str();
  };
  // Each kind has its own worst element, also among those that the tolerance lets pass.
  EXPECT_EQ(errors("3xf16=1002,0.5,0x0001", "3xf16=1000,0.125,0x8001", 1e-3),
            "largest error: absolute 2 at [0], relative 3 at [1], 2048 ULP at [1]");
  EXPECT_EQ(errors("f32=0x00000001", "f32=0x80000001"),
            "error: absolute 2.8e-45, relative 2, 2 ULP");
  EXPECT_EQ(errors("f64=1e308", "f64=-1e308"),
            "error: absolute inf, relative inf, 18429743317745373504 ULP");
  EXPECT_EQ(errors("f80=0x3FFEFFFFFFFFFFFFFFFF", "f80=1"),
            "error: absolute 5.42e-20, relative 5.42e-20, 1 ULP");
  EXPECT_EQ(errors("2xi8=127,1", "2xi8=-128,0"),
            "largest error: absolute 255 at [0], relative inf at [1]");
  EXPECT_EQ(errors("2xf16=inf,1", "2xf16=1,2"),
            "largest error among finite numbers: absolute 1 at [1], relative 0.5 at [1], 1024 ULP "
            "at [1]");
  EXPECT_EQ(errors("1xf32=nan", "1xf32=1"), "[0] is nan, expected 1");
}

TEST(Compare, ShowsTheFirstDifferences) {
  EXPECT_EQ(
      differenceBetween(*read("2x2xf32=0,1,nan,3"), *read("2x2xf32=-0,1,nan,4")),
      "differs in 2 of 4 elements\n  [0, 0] is 0, expected -0\n  [1, 1] is 3, expected 4\n"
      "  largest error: absolute 1 at [1, 1], relative 0.25 at [1, 1], 4194304 ULP at [1, 1]");
  EXPECT_EQ(differenceBetween(*read("f32=1001"), *read("f32=1000"), 2e-3), std::nullopt);
  EXPECT_NE(differenceBetween(*read("f32=1"), *read("f32=inf"), 2e-3), std::nullopt);
  EXPECT_EQ(differenceBetween(*read("2xi8=1"), *read("3xi8=1")), "is 2xi8, expected 3xi8");
}

TEST(Npy, WritesTheBytesOfNumPy) {
  const std::string dictionary = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(*writeNpy(*read("2xi16=1,-2")),
            npy(dictionary + std::string(117 - dictionary.size(), ' ') + "\n", "\1\0\xFE\xFF"s));
}

TEST(Npy, WidensTypesThatNumPyLacks) {
  EXPECT_EQ(fromNpy(*writeNpy(*read("2xbf16=1.5,-3"))), "2xf32=1.5,-3");
  EXPECT_EQ(fromNpy(*writeNpy(*read("2xi4=-8,7"))), "2xi8=-8,7");
  EXPECT_FALSE(writeNpy(*read("i128=1")));
}

TEST(Npy, ReadsAnyOrderAndVersion) {
  for (const char version : {1, 2, 3}) {
    EXPECT_EQ(fromNpy(npy("{'descr': '>u2', 'fortran_order': True, 'shape': (2, 2)}",
                          "\0\1\0\2\0\3\1\0"s, version)),
              "2x2xui16=1,3,2,256");
  }
}

TEST(Npy, ReadsTheTypesOfMlDtypes) {
  const auto file = [](const std::string& dtype, const std::string& data) {
    return npy("{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (2,), }", data);
  };
  EXPECT_EQ(fromNpy(file("<V2", "\x80\x3F\0\xC0"s)), "2xbf16=1,-2");
  EXPECT_EQ(fromNpy(file("|V2", "\x80\x3F\0\xC0"s)), "2xbf16=1,-2");
  EXPECT_EQ(fromNpy(file("<f1", "\x3C\xC0")), "2xf8E5M2=1,-2");
  EXPECT_THAT(fromNpy(file("<V1", "\x38\xC0")), HasSubstr("which one-byte type"));
  const auto readAs = [&](StringRef type, const std::string& data) {
    return textOf(
        readNpy(file("<V1", data), std::make_shared<MemoryBudget>(), ScalarType::parse(type)));
  };
  EXPECT_EQ(readAs("f8E4M3FN", "\x38\xC0"), "2xf8E4M3FN=1,-2");
  EXPECT_EQ(readAs("i4", "\x01\x0E"), "2xi4=1,-2");
}

TEST(Conversion, TakesWhatIsExactInAnyKindOfType) {
  const auto converted = [](StringRef value, StringRef type, Loss loss = Loss::Refuse) {
    return textOf(convertElements(*read(value), *ScalarType::parse(type), loss,
                                  std::make_shared<MemoryBudget>()));
  };
  EXPECT_EQ(converted("3xi64=1,-2,3", "f32"), "3xf32=1,-2,3");
  EXPECT_EQ(converted("2xi1=1,0", "f16"), "2xf16=1,0");
  EXPECT_EQ(converted("ui8=200", "bf16"), "bf16=200");
  EXPECT_EQ(converted("3xf32=-7,-0.0,100", "i32"), "3xi32=-7,0,100");
  EXPECT_EQ(converted("i32=2", "complex<f32>"), "complex<f32>=2+0i");
  EXPECT_EQ(converted("complex<f64>=2", "i8"), "i8=2");
  EXPECT_EQ(converted("i64=16777217", "f32", Loss::Round), converted("i64=16777216", "f32"));
  for (const auto& [value, type] : {std::pair("i64=16777217", "f32"),
                                    {"i64=9007199254740993", "f64"},
                                    {"i32=70000", "f16"},
                                    {"f32=1.5", "i32"},
                                    {"f32=nan", "i32"},
                                    {"f32=1e30", "i64"},
                                    {"f32=-1", "ui8"},
                                    {"complex<f32>=1+1i", "f32"}}) {
    EXPECT_THAT(converted(value, type), HasSubstr("cannot hold its element")) << value;
  }
}

TEST(Npy, RefusesDamagedFiles) {
  const std::string whole = *writeNpy(*read("2xf32=1,2"));
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_FALSE(readNpy(whole.substr(0, size), std::make_shared<MemoryBudget>())) << size;
  }
  EXPECT_THAT(fromNpy(npy("{'descr': '|O', 'fortran_order': False, 'shape': ()}", "")),
              HasSubstr("dtype '|O'"));
  EXPECT_THAT(
      fromNpy(
          npy("{'descr': '<f4', 'fortran_order': False, 'shape': (9999999999, 9999999999)}", "")),
      HasSubstr("but it has 0"));
}

}  // namespace
}  // namespace oplens::exec

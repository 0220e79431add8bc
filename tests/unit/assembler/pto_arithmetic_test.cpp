// Each op of the arith dialect against C++, once on constants, which are folded, and once on
// parameters, which are not.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ptovm::test {
namespace {

/// Gathers ops on `%a` and `%b`, and what each must print.
class ArithmeticProbe {
public:
  ArithmeticProbe(std::string type, std::string a, std::string b)
      : type_(std::move(type)), a_(std::move(a)), b_(std::move(b)) {}

  void expect(const std::string &op, int64_t value) {
    body_ += formatText("%r{} = {}\npto.print ins(\"{} %d\", %r{})\n", count_, op,
                        op.substr(0, op.find('%')), count_);
    expected_ += formatText("{} {}\n", op.substr(0, op.find('%')), value);
    ++count_;
  }
  void binary(const std::string &name, int64_t value) {
    expect(formatText("arith.{} %a, %b : {}", name, type_), value);
  }
  void define(const std::string &line) { body_ += line + "\n"; }

  void check() const {
    INFO(a_ << " and " << b_);
    const CommandResult passed =
        runPtovm({"run", "-", "--arg", "a=" + a_, "--arg", "b=" + b_},
                 formatText("func.func @f(%a: {}, %b: {}) {\n{}return }", type_, type_, body_));
    CHECK_MESSAGE(passed.out == expected_, passed.err);
    const auto literal = [](const std::string &text) {
      return text == "nan" ? "0x7FC00000" : text;
    };
    const CommandResult folded =
        runPtovm({"run", "-"}, formatText("func.func @f() {\n%a = arith.constant {} : {}\n%b = "
                                          "arith.constant {} : {}\n{}return }",
                                          literal(a_), type_, literal(b_), type_, body_));
    CHECK_MESSAGE(folded.out == expected_, folded.err);
  }

private:
  std::string type_;
  std::string a_;
  std::string b_;
  std::string body_;
  std::string expected_;
  int count_ = 0;
};

void checkIntegerOps(int16_t a, int16_t b) {
  const auto ua = static_cast<uint16_t>(a);
  const auto ub = static_cast<uint16_t>(b);
  ArithmeticProbe probe("i16", std::to_string(a), std::to_string(b));
  const double quotient = static_cast<double>(a) / b;
  const std::pair<const char *, int> results[] = {
      {"addi", a + b},
      {"subi", a - b},
      {"muli", a * b},
      {"divsi", a / b},
      {"divui", ua / ub},
      {"remsi", a % b},
      {"remui", ua % ub},
      {"andi", a & b},
      {"ori", a | b},
      {"xori", a ^ b},
      {"minsi", std::min(a, b)},
      {"maxsi", std::max(a, b)},
      {"minui", std::min(ua, ub)},
      {"maxui", std::max(ua, ub)},
      {"ceildivsi", static_cast<int>(std::ceil(quotient))},
      {"floordivsi", static_cast<int>(std::floor(quotient))},
      {"ceildivui", (ua + ub - 1) / ub}};
  for (const auto &[name, value] : results)
    probe.binary(name, static_cast<int16_t>(value));
  if (b > 0 && b < 16) {
    probe.binary("shli", static_cast<int16_t>(ua << b));
    probe.binary("shrsi", a >> b);
    probe.binary("shrui", ua >> b);
  }
  const std::pair<const char *, bool> tests[] = {
      {"eq", a == b},  {"ne", a != b},   {"slt", a < b},    {"sle", a <= b},  {"sgt", a > b},
      {"sge", a >= b}, {"ult", ua < ub}, {"ule", ua <= ub}, {"ugt", ua > ub}, {"uge", ua >= ub}};
  for (const auto &[name, holds] : tests)
    probe.binary(formatText("cmpi {},", name), holds ? 1 : 0);
  probe.expect("arith.extsi %a : i16 to i64", a);
  probe.expect("arith.extui %a : i16 to i32", ua);
  probe.expect("arith.index_castui %a : i16 to index", ua);
  probe.expect("arith.trunci %a : i16 to i8", static_cast<int8_t>(a));
  probe.define("%odd = arith.trunci %a : i16 to i1");
  probe.expect("arith.extsi %odd : i1 to i32", -(a & 1));
  probe.expect("arith.extui %odd : i1 to i32", a & 1);
  probe.expect("arith.select %odd, %a, %b : i16", (a & 1) != 0 ? a : b);
  probe.define("%signed = arith.sitofp %a : i16 to f32\n%unsigned = arith.uitofp %a : i16 to f32");
  probe.expect("arith.fptosi %signed : f32 to i32", a);
  probe.expect("arith.fptoui %unsigned : f32 to i16", a);
  probe.check();
}

void checkFloatOps(float a, float b) {
  const auto spell = [](float value) { return std::isnan(value) ? "nan" : std::to_string(value); };
  ArithmeticProbe probe("f32", spell(a), spell(b));
  const bool unordered = std::isunordered(a, b);
  const std::pair<const char *, bool> tests[] = {{"eq", a == b}, {"gt", a > b},
                                                 {"ge", a >= b}, {"lt", a < b},
                                                 {"le", a <= b}, {"ne", std::islessgreater(a, b)}};
  for (const auto &[name, holds] : tests) {
    probe.binary(formatText("cmpf o{},", name), holds ? 1 : 0);
    probe.binary(formatText("cmpf u{},", name), holds || unordered ? 1 : 0);
  }
  probe.binary("cmpf ord,", unordered ? 0 : 1);
  probe.binary("cmpf uno,", unordered ? 1 : 0);
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::pair<const char *, float> results[] = {{"addf", a + b},
                                                    {"subf", a - b},
                                                    {"mulf", a * b},
                                                    {"divf", a / b},
                                                    {"remf", std::fmod(a, b)},
                                                    {"maxnumf", std::fmax(a, b)},
                                                    {"minnumf", std::fmin(a, b)},
                                                    {"maximumf", unordered ? nan : std::max(a, b)},
                                                    {"minimumf", unordered ? nan : std::min(a, b)}};
  for (const auto &[name, value] : results) {
    probe.define(formatText("%{} = arith.{} %a, %b : f32", name, name));
    probe.expect(formatText("arith.bitcast %{} : f32 to i32", name),
                 std::bit_cast<int32_t>(std::isnan(value) ? nan : value));
  }
  probe.check();
}

} // namespace

TEST_CASE("integer ops of PTO IR wrap and compare as MLIR defines them") {
  for (const int a : {-32768, -301, 0, 7, 32767})
    for (const int b : {-32768, -7, 3, 7, 32767})
      checkIntegerOps(static_cast<int16_t>(a), static_cast<int16_t>(b));
}

TEST_CASE("float ops of PTO IR round and compare as MLIR defines them") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  for (const float a : {-2.5F, 3.0F, nan})
    for (const float b : {3.0F, 0.75F, nan})
      checkFloatOps(a, b);
}

} // namespace ptovm::test

// Each program of programs/kernels and programs/comm against plain arithmetic in double, on both
// profiles and over 20 seeds.
#include "isa/support/format.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ptovm::test {
namespace {

using Numbers = std::vector<double>;
using Defines = std::vector<std::pair<std::string, std::string>>;

/// The tensors of a finished run.
class Tensors {
public:
  explicit Tensors(const Simulation &run) : run_(run) {}

  size_t ranks() const { return run_.machine().module().ranks; }

  size_t columns(const char *name) const {
    const Module &module = run_.machine().module();
    return static_cast<size_t>(module.globals[*module.findGlobal(name)].shape.back());
  }

  Numbers operator()(const char *name, size_t rank = 0) const {
    Numbers numbers;
    for (const Scalar &element : elementsOf(run_, formatText("{}@{}", name, rank)))
      numbers.push_back(element.toDouble());
    return numbers;
  }

private:
  const Simulation &run_;
};

struct Wanted {
  const char *tensor;
  Numbers values;
  double tolerance = 0; ///< As a share of the largest magnitude.
  size_t rank = 0;
};

void checkClose(const Numbers &got, const Wanted &wanted) {
  REQUIRE(got.size() == wanted.values.size());
  double largest = 0;
  for (double value : wanted.values)
    largest = std::max(largest, std::abs(value));
  REQUIRE(largest > 0);
  size_t wrong = 0;
  for (size_t index = 0; index < got.size(); ++index)
    wrong += std::abs(got[index] - wanted.values[index]) <= wanted.tolerance * largest ? 0U : 1U;
  CHECK_MESSAGE(wrong == 0, std::string(wanted.tensor), " on rank ", wanted.rank);
}

enum class Order : uint8_t { Fixed, Free };

/// `reference` gets the tensors of a run in which nothing was launched: the inputs.
void checkProgram(const std::string &path, const Defines &defines,
                  llvm::function_ref<std::vector<Wanted>(const Tensors &)> reference,
                  Order order = Order::Fixed) {
  const std::string source = contentsOf(sourcePath("programs/" + path));
  const std::vector<Wanted> wanted =
      reference(Tensors(Simulation(compileText(source, {.defines = defines}), {})));
  for (Arch arch : {Arch::A2A3, Arch::A5}) {
    const auto program = compileText(source, {.product = Product{arch}, .defines = defines});
    const Simulation eager = runProgram(program);
    CHECK(renderFindings(eager).empty());
    for (const Wanted &each : wanted)
      checkClose(Tensors(eager)(each.tensor, each.rank), each);
    for (uint64_t seed = 0; seed < 20; ++seed) {
      CAPTURE(seed);
      const Simulation run = runProgram(program, {.schedule = {ScheduleSpec::Kind::Seeded, seed}});
      CHECK(renderFindings(run).empty());
      for (const Wanted &each : wanted)
        checkClose(Tensors(run)(each.tensor, each.rank),
                   {each.tensor, Tensors(eager)(each.tensor, each.rank),
                    order == Order::Free ? each.tolerance : 0, each.rank});
    }
  }
}

Numbers sumOf(Numbers a, const Numbers &b) {
  a.resize(b.size());
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

Numbers productOf(const Numbers &a, const Numbers &b, size_t columns) {
  const size_t depth = b.size() / columns;
  Numbers c(a.size() / depth * columns);
  for (size_t index = 0; index < c.size(); ++index)
    for (size_t k = 0; k < depth; ++k)
      c[index] += a[index / columns * depth + k] * b[k * columns + index % columns];
  return c;
}

Numbers mapRows(Numbers x, size_t columns,
                llvm::function_ref<void(llvm::MutableArrayRef<double>)> map) {
  for (size_t first = 0; first < x.size(); first += columns)
    map({&x[first], columns});
  return x;
}

Numbers softmaxOf(Numbers x, size_t columns) {
  return mapRows(std::move(x), columns, [](llvm::MutableArrayRef<double> row) {
    double sum = 0;
    for (double &value : row)
      sum += value = std::exp(value);
    for (double &value : row)
      value /= sum;
  });
}

std::vector<Wanted> onEveryRank(const Tensors &in, Wanted wanted) {
  std::vector<Wanted> all;
  for (wanted.rank = 0; wanted.rank < in.ranks(); ++wanted.rank)
    all.push_back(wanted);
  return all;
}

} // namespace

TEST_CASE("vector_add") {
  for (const char *half : {"0", "1"})
    checkProgram("kernels/vector_add.pto", {{"HALF", half}}, [&](const Tensors &in) {
      return std::vector<Wanted>{{"z", sumOf(in("x"), in("y")), *half == '1' ? 5e-4 : 1e-7}};
    });
}

TEST_CASE("softmax") {
  checkProgram("kernels/softmax.pto", {}, [](const Tensors &in) {
    return std::vector<Wanted>{{"y", softmaxOf(in("x"), in.columns("x")), 1e-6}};
  });
}

TEST_CASE("rms_norm") {
  checkProgram("kernels/rms_norm.pto", {}, [](const Tensors &in) {
    const Numbers weight = in("weight");
    const Numbers y = mapRows(in("x"), weight.size(), [&](llvm::MutableArrayRef<double> row) {
      const double squares = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
      for (size_t col = 0; col < row.size(); ++col)
        row[col] *= weight[col] / std::sqrt(squares / static_cast<double>(row.size()) + 1e-6);
    });
    return std::vector<Wanted>{{"y", y, 5e-4}};
  });
}

TEST_CASE("gemm") {
  for (const char *integers : {"0", "1"})
    checkProgram("kernels/gemm.pto",
                 {{"INT8", integers}, {"TILE_N", *integers == '1' ? "32" : "64"}},
                 [&](const Tensors &in) {
                   const Numbers c = productOf(in("a"), in("b"), in.columns("b"));
                   return std::vector<Wanted>{{"c", c, *integers == '1' ? 0 : 1e-6}};
                 });
}

TEST_CASE("gemm_dequant") {
  checkProgram("kernels/gemm_dequant.pto", {}, [](const Tensors &in) {
    const Numbers scales = in("scales");
    Numbers hidden = productOf(in("a"), in("b"), scales.size());
    for (size_t index = 0; index < hidden.size(); ++index) {
      const auto bits = std::bit_cast<uint32_t>(static_cast<float>(scales[index % scales.size()]));
      hidden[index] *= std::bit_cast<float>(bits & 0xFFFFE000);
    }
    return std::vector<Wanted>{{"hidden", hidden, 5e-4},
                               {"out", productOf(hidden, in("w"), in.columns("w")), 1e-3}};
  });
}

TEST_CASE("flash_attention") {
  checkProgram("kernels/flash_attention.pto", {}, [](const Tensors &in) {
    const size_t depth = in.columns("k");
    const Numbers k = in("k");
    const size_t keys = k.size() / depth;
    Numbers transposed(k.size());
    for (size_t index = 0; index < k.size(); ++index)
      transposed[index % depth * keys + index / depth] = k[index] / std::sqrt(depth);
    const Numbers weights = softmaxOf(productOf(in("q"), transposed, keys), keys);
    return std::vector<Wanted>{{"out", productOf(weights, in("v"), depth), 1e-3}};
  });
}

TEST_CASE("top_k") {
  checkProgram("kernels/top_k.pto", {}, [](const Tensors &in) {
    std::vector<Wanted> wanted{{"values"}, {"columns"}};
    mapRows(in("x"), in.columns("x"), [&](llvm::MutableArrayRef<double> row) {
      for (size_t place = 0; place < in.columns("values"); ++place) {
        double *best = std::ranges::max_element(row);
        wanted[0].values.push_back(std::exchange(*best, -2));
        wanted[1].values.push_back(static_cast<double>(best - row.data()));
      }
    });
    return wanted;
  });
}

TEST_CASE("ring_all_reduce") {
  checkProgram("comm/ring_all_reduce.pto", {}, [](const Tensors &in) {
    Numbers sum;
    for (size_t rank = 0; rank < in.ranks(); ++rank)
      sum = sumOf(sum, in("data", rank));
    return onEveryRank(in, {"data", sum, 1e-6});
  });
}

TEST_CASE("gemm_all_reduce") {
  auto reference = [](const Tensors &in) {
    Numbers sum;
    for (size_t rank = 0; rank < in.ranks(); ++rank)
      sum = sumOf(sum, productOf(in("a", rank), in("b", rank), in.columns("b")));
    return onEveryRank(in, {"c", sum, 1e-6});
  };
  checkProgram("comm/gemm_all_reduce.pto", {}, reference, Order::Free);
}

TEST_CASE("moe") {
  checkProgram("comm/moe.pto", {}, [](const Tensors &in) {
    std::vector<Wanted> wanted;
    for (size_t rank = 0; rank < in.ranks(); ++rank) {
      const Numbers route = in("route", rank);
      const Numbers gate = in("gate", rank);
      Numbers out = in("tokens", rank);
      for (size_t index = 0, width = in.columns("tokens"); index < out.size(); ++index)
        out[index] *= (route[index / width] + 1) * gate[index / width];
      wanted.push_back({"out", out, 1e-6, rank});
    }
    return wanted;
  });
}

} // namespace ptovm::test

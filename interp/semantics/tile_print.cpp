// tprint, in the vendor's format.
#include "interp/semantics/move_support.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <cmath>

namespace ptovm {
namespace {

/// A view may name far more elements than the host could hold, even of a small tensor.
constexpr int64_t mostPrintedElements = int64_t{1} << 24;

struct PrintField {
  size_t width;
  int precision;
};

PrintField printFieldOf(const Instruction &instruction) {
  constexpr PrintField fields[] = {{8, 4}, {8, 2}, {10, 6}};
  return fields[indexOf(instruction.word<Attribute::PrintFormat>().value_or(NumberFormat{}))];
}

std::string vendorTypeName(ElementType type) {
  if (!(types::numeric | types::wide).contains(type))
    return nameOf(type).str();
  const char *kind = type == ElementType::BF16 ? "bfloat"
                     : isFloat(type)           ? "float"
                     : isUnsigned(type)        ? "uint"
                                               : "int";
  return formatText("{}{}", kind, bitsOf(type));
}

std::string printedElement(Scalar value, PrintField field) {
  std::string text;
  if (isFloat(value.type) && std::isfinite(value.toDouble()))
    llvm::raw_string_ostream(text) << llvm::format("%.*f", field.precision, value.toDouble());
  else
    text = toString(value);
  return text.insert(0, field.width - std::min(field.width, text.size()), ' ');
}

/// A bar follows the last valid column, and dashes the last valid row, where more come after them.
void printMatrix(Execution &execution, const Window &window, Extent valid) {
  const PrintField field = printFieldOf(execution.instruction);
  const auto [rows, cols] = window.extent();
  std::vector<std::byte> dense(static_cast<size_t>(bytesOf(window.type, rows * cols)));
  execution.inspect(window, dense.data());
  auto printLine = [&](llvm::function_ref<std::string(int64_t)> textOf) {
    std::string line;
    for (int64_t col = 0; col < cols; ++col)
      line += (col == valid.cols ? "|" : col > 0 ? " " : "") + textOf(col);
    execution.print(std::move(line));
  };
  for (int64_t row = 0; row < rows; ++row) {
    if (row == valid.rows)
      printLine([&](int64_t) { return std::string(field.width, '-'); });
    printLine([&](int64_t col) {
      return printedElement(loadElement(dense.data(), row * cols + col, window.type), field);
    });
  }
}

std::string printedKind(ElementType type, Layout layout) {
  return formatText("Data Type: {}, Layout: {}", vendorTypeName(type), nameOf(layout).upper());
}

void printWholeTile(Execution &execution, const TileValue &tile) {
  std::string space = nameOf(tile.type.space).str();
  space.front() = llvm::toUpper(space.front());
  execution.print(formatText("=== [TPRINT Tile] {}, TileType: {} ===",
                             printedKind(tile.type.element, tile.type.layout), space));
  execution.print(formatText("  Shape: [{}, {}], Valid Shape: [{}, {}]", tile.type.shape.rows,
                             tile.type.shape.cols, tile.valid.rows, tile.valid.cols));
  printMatrix(execution, windowOf(tile, {tile.type.shape}), tile.valid);
}

void printTensorPart(Execution &execution, TensorValue tensor) {
  if (tensor.isOrigin)
    tensor.dimensions.clear();
  if (tensor.elementCount() > mostPrintedElements)
    throw Fault(Code::BadOperand,
                formatText("tprint shows at most {} elements, but the operand is {}",
                           mostPrintedElements, tensor.shapeText()),
                "print a slice, or save the tensor with --out");
  execution.print(
      formatText("=== [TPRINT GlobalTensor] {} ===", printedKind(tensor.type, tensor.layout)));
  tensor.dimensions.insert(tensor.dimensions.begin(), maxDimensions - tensor.dimensions.size(),
                           Dimension{});
  tensor.layout = Layout::ND;
  auto extent = [&](size_t axis) { return tensor.dimensions[axis].extent; };
  execution.print(formatText("  Shape: [{}, {}, {}, {}, {}]", extent(0), extent(1), extent(2),
                             extent(3), extent(4)));
  const Window whole = windowOf(tensor);
  const Extent matrix{extent(3), extent(4)};
  for (int64_t index = 0; !matrix.empty() && index * matrix.rows < whole.rows.count; ++index) {
    execution.print(formatText("  Batch [{}, {}, {}]:", index / extent(2) / extent(1),
                               index / extent(2) % extent(1), index % extent(2)));
    printMatrix(execution, whole.slice({matrix, index * matrix.rows, 0}), matrix);
  }
}

} // namespace

void execTPrint(Execution &execution) {
  if (execution.isTile(0))
    printWholeTile(execution, execution.tile(0));
  else
    printTensorPart(execution, execution.tensor(0));
  if (execution.has(1))
    execution.clobber(windowOf(execution.tensor(1)));
}

} // namespace ptovm

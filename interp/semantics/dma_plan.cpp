#include "interp/semantics/dma_plan.h"

#include "interp/semantics/dma_fields.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

constexpr llvm::StringLiteral shapeAdvice = "give the tensor operand the shape of the valid region";

/// Whether all of the axis has one stride.
bool stepsBy(const Axis &axis, int64_t stride) {
  int64_t covered = 1;
  for (const Repeat &level : axis.levels) {
    if (covered < axis.first + axis.count && level.stride != stride * covered)
      return axis.count == 1;
    covered *= level.count;
  }
  return true;
}

int64_t bytesOfStride(ElementType type, int64_t stride) { return stride * bitsOf(type) / 8; }

/// Inside it, the runs are the rows of a window: one that runs down columns is transposed.
class DmaPlanner {
public:
  DmaPlanner(Execution &execution, const TileValue &tile, const TensorValue &tensor)
      : execution_(execution), tile_(tile), type_(tile.type), tensor_(tensor),
        loads_(execution.isTile(0)), isLoose_(execution.module.looseShapes) {}

  Window plan() {
    if (execution_.instruction.has(Attribute::Strided) || type_.space == Space::Scaling ||
        type_.fractalBytes == 32 || type_.layout >= Layout::ZZ)
      return windowOf(tensor_, tile_.valid);
    if (isBoxed(tensor_.layout) && isBoxed(type_.layout))
      return planBoxes(tensor_);
    if (type_.layout == Layout::NZ && type_.space == Space::Vec && tensor_.dimensions.size() == 5) {
      TensorValue boxes = tensor_;
      boxes.layout = Layout::NZ;
      return planBoxes(boxes);
    }
    std::optional<Window> named;
    if (!isLoose_ || tensor_.isOrigin || tensor_.dimensions.size() < 2 || isBoxed(tensor_.layout))
      named = findWindowOf(tensor_, tile_.valid);
    byColumns_ = runsDownColumns(named);
    Window runs = named        ? std::move(*named)
                  : byColumns_ ? windowOfColumns(tensor_)
                               : windowOf(tensor_);
    if (byColumns_)
      std::swap(runs.rows, runs.cols);
    planRuns(runs);
    if (byColumns_)
      std::swap(runs.rows, runs.cols);
    return runs;
  }

private:
  bool runsDownColumns(const std::optional<Window> &named) const {
    if (type_.layout != Layout::NZ)
      return type_.layout != Layout::ND;
    // In assembly a view need not name its layout.
    return tensor_.layout == Layout::DN ||
           (named && execution_.profile.isA5() && type_.space != Space::Vec &&
            !stepsBy(named->cols, 1) && stepsBy(named->rows, 1));
  }

  Extent asRuns(Extent extent) const {
    return byColumns_ ? Extent{extent.cols, extent.rows} : extent;
  }
  llvm::StringRef runName() const { return byColumns_ ? "column" : "row"; }

  /// a2a3 loads a mat tile of one run as it makes boxes.
  bool cutsRunsIntoBoxes() const {
    return loads_ && type_.space == Space::Mat &&
           (isBoxed(type_.layout) || (!execution_.profile.isA5() && asRuns(type_.shape).rows == 1));
  }

  /// The library loops over the leading dimensions itself.
  int64_t runsInOneDma(const Window &runs) const {
    const llvm::ArrayRef<Dimension> all = tensor_.dimensions;
    if (!tensor_.isOrigin && all.size() > 2 && all.end()[byColumns_ ? -1 : -2].extent == 1)
      return 1;
    return std::min(runs.rows.count, runs.rows.levels[0].count);
  }

  std::string describeShapes(llvm::StringRef effect) const {
    return formatText(
        "the tile's valid shape is {} x {}, but the tensor operand is {}, so a card would {}",
        tile_.valid.rows, tile_.valid.cols, tensor_.shapeText(), effect);
  }

  void complainOfShapes(DeviceRule rule, llvm::StringRef effect) const {
    execution_.breaks(rule, describeShapes(effect), shapeAdvice.str());
  }

  DeviceRule unlessLenient(DeviceRule rule) const {
    return execution_.instruction.has(Attribute::Lenient) ? DeviceRule::LenientTransfer : rule;
  }

  /// For a transfer that would leave its operands. Going on would only give worse findings.
  [[noreturn]] void failShapes(DeviceRule rule, llvm::StringRef effect) const {
    throw Fault(*infoOf(rule).verdict, describeShapes(effect), shapeAdvice.str());
  }

  void planRuns(Window &runs) {
    if (runs.extent() != asRuns(tile_.valid)) {
      const Extent moved = type_.space == Space::Acc ? fitAccumulator(runs) : fitRuns(runs);
      runs = runs.slice({moved});
    }
    if (runs.extent().empty())
      return;
    if (!stepsBy(runs.cols, 1)) {
      execution_.breaks(
          unlessLenient(DeviceRule::RunsAreAdjacent),
          formatText("the elements of a {} of the tensor are {} apart, but a card would {} "
                     "adjacent ones",
                     runName(), runs.cols.offset(1) - runs.cols.offset(0),
                     loads_ ? "load" : "store"),
          formatText("use a tile whose layout runs along the tensor's stride of 1; {} is {}",
                     execution_.nameOf(tile_), nameOf(type_.layout)));
      runs.cols.levels = {{runs.cols.count, 1}};
    }
    if (execution_.isObserved())
      checkFields(runs);
  }

  /// On a2a3 it also moves the runs to where their gaps put them.
  Extent fitRuns(Window &runs) const {
    const Extent valid = asRuns(tile_.valid);
    const Extent room = asRuns(type_.shape);
    const int64_t count = runs.rows.count;
    const int64_t width = runs.cols.count;
    const bool tensorDecides = cutsRunsIntoBoxes() && !execution_.profile.isA5();
    const int64_t length = tensorDecides ? width : valid.cols;
    const auto moving = [&](llvm::StringRef how) {
      return formatText("move {} of {}, {}", countOf(static_cast<uint64_t>(count), runName()),
                        length, how);
    };
    if (count == 0)
      return {};
    const bool isSkewed =
        length != width && runsInOneDma(runs) > 1 && execution_.follows(DeviceRule::GapFromTensor);
    if (count > room.rows || length > room.cols)
      complainOfShapes(DeviceRule::TensorCountsRuns, moving("beyond the tile"));
    else if (length > width)
      complainOfShapes(unlessLenient(DeviceRule::TensorCountsRuns), moving("beyond the tensor's"));
    else if (count < valid.rows && width > valid.cols)
      complainOfShapes(unlessLenient(DeviceRule::TensorCountsRuns), moving("and reshape nothing"));
    else if (!loads_ && count > valid.rows)
      complainOfShapes(unlessLenient(DeviceRule::TensorCountsRuns),
                       moving("beyond the valid region"));
    else if (isSkewed)
      complainOfShapes(
          unlessLenient(DeviceRule::GapFromTensor),
          moving(formatText("each {} closer to the one before than it should be", width - length)));
    if (isSkewed)
      runs.rows.levels[0].stride += length - width;
    return {count, length};
  }

  Extent fitAccumulator(const Window &runs) const {
    const Extent valid = asRuns(tile_.valid);
    if (runs.rows.count < valid.rows || runs.cols.count < valid.cols)
      failShapes(DeviceRule::AccFillsTensor, "store beyond the tensor");
    if (runs.cols.count > valid.cols && !byColumns_)
      complainOfShapes(DeviceRule::AccFillsTensor, "store nothing");
    return valid;
  }

  void checkFields(const Window &runs) {
    const int64_t stride = runs.rows.levels[0].stride;
    const bool isOneMatrix = stepsBy(runs.rows, stride);
    const DmaRuns fields{runsInOneDma(runs), bytesOf(type_.element, runs.cols.count),
                         bytesOfStride(type_.element, stride)};
    if (type_.space == Space::Acc) {
      execution_.requireWithin(DeviceRule::AccRowStride, runs.rows.count > 1 ? stride : 0);
      if (!isOneMatrix)
        execution_.breaks(DeviceRule::AccFillsTensor,
                          "a card would ignore the strides of the tensor's leading dimensions");
    } else if (!cutsRunsIntoBoxes()) {
      checkPlainRuns(execution_, type_.space, fields);
    } else {
      checkBoxingRuns(execution_, type_.element, fields);
      if (fields.count != runs.rows.count)
        execution_.breaks(DeviceRule::BoxesFromOneMatrix,
                          formatText("the vendor's library refuses to make boxes of a tensor of {}",
                                     tensor_.shapeText()));
    }
  }

  /// Each column of boxes is a run.
  Window planBoxes(const TensorValue &tensor) {
    if (tensor.dimensions.size() < 4 || tensor.layout != Layout::NZ)
      return windowOf(tensor, tile_.valid);
    const Window whole = windowOf(tensor);
    const Dimension boxes = tensor.dimensions.end()[-4];
    const int64_t width = tensor.dimensions.back().extent;
    const bool isAcc = type_.space == Space::Acc;
    const Extent moved{tile_.valid.rows, isAcc || !isLoose_ ? tile_.valid.cols : whole.cols.count};
    if (moved.rows > whole.rows.count || moved.cols > whole.cols.count)
      failShapes(DeviceRule::TensorCountsRuns, "move beyond the tensor's boxes");
    if (moved.cols > roundUpTo(loads_ ? type_.shape.cols : tile_.valid.cols, width))
      failShapes(DeviceRule::TensorCountsRuns,
                 loads_ ? "load beyond the tile" : "store columns that are not valid");
    Window window = whole.slice({moved});
    if (moved.empty())
      return window;

    if (!stepsBy(window.rows, width) || (width > 1 && tensor.dimensions.back().stride != 1))
      execution_.breaks(DeviceRule::RunsAreAdjacent,
                        "a card would take each column of the tensor's boxes as adjacent elements, "
                        "whatever its last three strides say");
    const int64_t count = std::min(boxes.extent, llvm::divideCeilSigned(moved.cols, width));
    if (isAcc) {
      const int64_t dense = roundUpTo(whole.rows.count, execution_.profile.isA5() ? 16 : 1) * width;
      if (const int64_t last = (moved.cols - 1) / width;
          window.cols.offset(last * width) != last * dense)
        execution_.breaks(DeviceRule::AccFillsTensor,
                          formatText("a card would store the columns of boxes {} elements apart, "
                                     "whatever the tensor's strides say",
                                     dense));
      return window;
    }
    if (isLoose_ && count > 1 && moved.rows != whole.rows.count &&
        (!loads_ || type_.space != Space::Vec) && execution_.follows(DeviceRule::GapFromTensor))
      complainOfShapes(DeviceRule::GapFromTensor, "move the columns of boxes too close together");
    checkPlainRuns(execution_, type_.space,
                   {count, bytesOf(type_.element, moved.rows * width),
                    bytesOfStride(type_.element, boxes.stride)});
    return window;
  }

  Execution &execution_;
  const TileValue &tile_;
  const TileType &type_;
  const TensorValue &tensor_;
  bool loads_;
  bool isLoose_;
  bool byColumns_ = false;
};

} // namespace

Window planDma(Execution &execution, const TileValue &tile, const TensorValue &tensor) {
  return DmaPlanner(execution, tile, tensor).plan();
}

} // namespace ptovm

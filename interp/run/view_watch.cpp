#include "interp/run/view_watch.h"

#include "interp/engine/operands.h"
#include "interp/io/npy.h"
#include "interp/run/view_fit.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

Diagnostic warningAt(Site site, Diagnostic finding) {
  finding.severity = Severity::Warning;
  finding.sites = {std::move(site)};
  return finding;
}

/// A pointer with offsets may reach past its first view, and one that roams may have a view for
/// each block, of which only a part is used.
bool contradicts(ViewFit fit, const TensorInput &input, const PointerUses &uses) {
  if (fit == ViewFit::Longer)
    return input.source && uses.isOnlyViewed && !uses.growsWithLaunch;
  if (fit == ViewFit::Shorter)
    return input.source && (uses.isOnlyViewed || !uses.mayRoam);
  return fit != ViewFit::Fits;
}

Diagnostic describeMisfit(ViewFit fit, const TensorInput &input, const Global &tensor,
                          const TensorValue &view) {
  const auto shapeText = [](const std::vector<int64_t> &shape) {
    return NpyHeader{.shape = shape}.shapeText();
  };
  const std::string viewed = formatText("the kernel views {} as {} of {}", tensor.name,
                                        view.shapeText(), nameOf(view.type));
  if (fit == ViewFit::Shorter || fit == ViewFit::Longer)
    return Diagnostic(Code::Input,
                      formatText("{} holds {} elements of {}, but {}, which takes {}", input.name,
                                 tensor.elementCount(), nameOf(tensor.type), viewed,
                                 fit == ViewFit::Shorter ? "more" : "fewer"))
        .withHelp("check the input's type and length, and any --arg that gives the view an extent");
  return Diagnostic(Code::Input,
                    formatText("{} has the shape {}, but {}, stored as {}", input.name,
                               shapeText(input.shape), viewed, shapeText(arrayShapeOf(view))))
      .withHelp(formatText("{}; if its bytes are in the right order, save it flat",
                           fit == ViewFit::Transposed ? "transpose the array"
                                                      : "check the array's shape"));
}

} // namespace

ViewWatch::ViewWatch(const Module &module, llvm::ArrayRef<TensorInput> inputs) : inputs_(inputs) {
  if (inputs.empty())
    return;
  Survey &survey = survey_.edit();
  survey.uses = findPointerUses(module, inputs);
  for (const TensorInput &input : inputs) {
    const PointerUses &uses = survey.uses.at(input.tensor);
    for (const CodeIndex index : uses.instructions)
      if (shapesPointer(module.code[index]))
        survey.views.insert(index);
    if (input.source && !uses.isOnlyViewed && !uses.mayRoam && !uses.growsWithLaunch)
      coverage_.edit()[&input].unrun.insert(uses.instructions.begin(), uses.instructions.end());
  }
}

void ViewWatch::observe(const Machine &machine, const Event &event) {
  const auto *issued = std::get_if<event::Issued>(&event);
  // In a loop the next event may announce the same view again.
  if (const std::optional<Origin> made = std::exchange(pending_, std::nullopt);
      made && (issued || machine.core(made->core).frame.pc != made->instruction))
    judge(machine, *made);
  if (issued && survey_->views.contains(issued->origin.instruction))
    pending_ = issued->origin;
  if (coverage_->empty())
    return;
  if (const auto *work = std::get_if<event::Completed>(&event)) {
    for (const Access &access : work->footprint.accesses)
      if (access.buffer.isGm())
        cover(access.buffer, work->op.instruction, access.region.bounds());
  } else if (const auto *scalar = std::get_if<event::ScalarAccess>(&event)) {
    cover(Buffer(scalar->address), scalar->origin.instruction,
          bytesAt(scalar->address, scalar->value.type));
  } else if (const auto *ended = std::get_if<event::LaunchEnded>(&event); ended && ended->isLast) {
    judgeCoverage(machine);
  }
}

const TensorInput *ViewWatch::inputOf(Buffer buffer) const {
  const auto input = llvm::find_if(llvm::reverse(inputs_), [&](const TensorInput &each) {
    return buffer == Buffer(each.rank.value_or(buffer.rank()), each.tensor);
  });
  return input == inputs_.rend() ? nullptr : &*input;
}

void ViewWatch::judge(const Machine &machine, Origin origin) {
  const Core &core = machine.core(origin.core);
  const Instruction &instruction = machine.module().code[origin.instruction];
  const TensorValue view = OperandReader(machine.program(), machine.memory(), core)
                               .tensor(std::get<TensorRef>(instruction.operands[0]));
  const Buffer buffer(view.address);
  const TensorInput *input = inputOf(buffer);
  if (!input || view.elementCount() == 0)
    return;
  const auto known = verdicts_->find(input);
  if (known != verdicts_->end() && !known->second)
    return;
  const auto site = [&] {
    return siteOf(machine, {origin.core, Pipe::S, origin.instruction}, "makes the view");
  };
  const int64_t offset = view.address.offset();
  cover(buffer, origin.instruction, {offset, offset + bytesOf(view.type, reachOf(view))});
  if (coverage_->contains(input) && !coverage_->at(input).firstView)
    coverage_.edit()[input].firstView = site();
  if (offset != 0)
    return;

  // A tensor that is only compared grows as it is written, so its file gives the length.
  const Global &tensor = machine.module().globals[input->tensor];
  const int64_t length = input->source ? machine.memory().sizeOf(buffer)
                                       : bytesOf(tensor.type, productOfExtents(input->shape));
  const ViewFit fit = fitOfView(view, length, input->shape);
  if (fit == ViewFit::Fits) {
    verdicts_.edit()[input].reset();
    coverage_.edit().erase(input);
  } else if (known == verdicts_->end() &&
             contradicts(fit, *input, survey_->uses.at(input->tensor))) {
    verdicts_.edit()[input] = warningAt(site(), describeMisfit(fit, *input, tensor, view));
  }
}

void ViewWatch::cover(Buffer buffer, CodeIndex instruction, ByteRange bytes) {
  const TensorInput *input = inputOf(buffer);
  if (!coverage_->contains(input) || bytes.empty() || bytes.begin < 0)
    return;
  Coverage &coverage = coverage_.edit()[input];
  coverage.unrun.erase(instruction);
  coverage.bytes.insert({static_cast<uint64_t>(bytes.begin), static_cast<uint64_t>(bytes.end)});
}

// Any other share may be the kernel's part of a larger buffer. Half is what a type twice as wide
// gives.
void ViewWatch::judgeCoverage(const Machine &machine) {
  for (const auto &[input, coverage] : *coverage_) {
    const int64_t length = machine.memory().sizeOf({input->rank.value_or(RankId{}), input->tensor});
    if (!coverage.firstView || !coverage.unrun.empty() || coverage.bytes.size() != 1 ||
        coverage.bytes[0].start() != 0 ||
        2 * coverage.bytes[0].end() != static_cast<uint64_t>(length))
      continue;
    const Global &tensor = machine.module().globals[input->tensor];
    Diagnostic finding(Code::Input,
                       formatText("{} holds {} elements of {}, but the kernel's views and accesses "
                                  "of {} cover only the first half",
                                  input->name, tensor.elementCount(), nameOf(tensor.type),
                                  tensor.name));
    finding.help = "check the input's type and length";
    verdicts_.edit().try_emplace(input, warningAt(*coverage.firstView, std::move(finding)));
  }
}

Diagnostics ViewWatch::findings() const {
  Diagnostics findings;
  for (const auto &[input, finding] : *verdicts_)
    if (finding)
      findings.push_back(*finding);
  return findings;
}

} // namespace ptovm

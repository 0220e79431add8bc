#include "assembler/pto/lower/outline.h"

#include "assembler/pto/syntax/attribute_words.h"
#include "assembler/pto/syntax/error.h"
#include "isa/module/module.h"
#include "isa/support/format.h"
#include "isa/support/multiples.h"

#include <llvm/ADT/StringSwitch.h>

namespace ptovm::ir {
namespace {

std::optional<CoreKind> kernelKindOf(const Op &op) {
  const Attr *kind = op.find("pto.kernel_kind");
  return kind ? std::optional(static_cast<CoreKind>(kind->choice("vector cube"))) : std::nullopt;
}

std::string bufferKey(llvm::StringRef function, llvm::StringRef name) {
  return formatText("{}\n{}", function, name);
}

void noteTile(KindSet &needed, const Type *type) {
  if (type && type->space && type->kind != Type::Kind::Pointer)
    needed.add(type->space == Space::Vec ? CoreKind::Vector : CoreKind::Cube);
}

KindSet needsOf(const Op &op) {
  KindSet needed;
  for (const Type *type : llvm::concat<const Type *const>(op.types, op.resultTypes))
    noteTile(needed, type);
  for (const Attr &attribute : op.attributes) {
    const std::optional<Pipe> pipe = findPipe(attribute);
    needed.vector |= pipe == Pipe::V;
    needed.cube |= pipe == Pipe::M || pipe == Pipe::MTE1 || pipe == Pipe::FIX;
  }
  needed.cube |= op.name == "pto.aic_initialize_pipe";
  needed.vector |= op.name == "pto.aiv_initialize_pipe";
  return needed;
}

/// Work on tiles is done by the core that holds the first source, and may reach into the other.
KindSet doerOf(const Op &op) {
  KindSet doer;
  for (const Use &use : op.operands)
    if (doer.empty() && use.clause != "outs")
      noteTile(doer, use.type);
  return doer.empty() ? needsOf(op) : doer;
}

bool isHandWrittenBarrier(const Op &op) {
  if (op.name != "pto.barrier" && op.name != "pto.barrier_sync")
    return op.name == "pto.tsync";
  return llvm::any_of(op.attributes, [](const Attr &attribute) {
    return findPipe(attribute).value_or(Pipe::All) != Pipe::All;
  });
}

} // namespace

const Op *Function::contradiction() const {
  const std::optional<CoreKind> declared = kind();
  return declared && traits.named.empty() ? traits.foreignOps[indexOf(*declared)] : nullptr;
}

std::vector<CoreKind> Function::coreKinds() const {
  if (contradiction())
    return {CoreKind::Unified};
  if (ownKind)
    return {*ownKind};
  if (moduleKind && traits.named.empty())
    return {*moduleKind};
  KindSet kinds = traits.named;
  kinds.add(traits.needed);
  if (!kinds.cube || !kinds.vector)
    return {kinds.cube ? CoreKind::Cube : CoreKind::Vector};
  if (traits.named.empty())
    return {CoreKind::Unified};
  return {CoreKind::Cube, CoreKind::Vector};
}

Outline::Outline(const File &file) {
  collect(file.ops, std::nullopt);
  for (Function &function : functions_)
    survey(function, *function.op);
  std::vector<bool> visited(functions_.size());
  for (Function &function : functions_)
    inheritTraits(function, visited, 0);
}

void Outline::collect(const std::vector<Op> &ops, std::optional<CoreKind> kind) {
  for (const Op &op : ops) {
    checkAttributeWords(op);
    if (op.name == "func.func") {
      addFunction(op, kind);
    } else if (op.name == "module" || op.name == "builtin.module") {
      readArchitecture(op);
      collect(op.body().ops, kernelKindOf(op) ? kernelKindOf(op) : kind);
    } else {
      throw Error(op.name, formatText("{} must stand inside a function", op.name));
    }
  }
}

void Outline::readArchitecture(const Op &owner) {
  if (const Attr *arch = owner.find("pto.target_arch")) {
    product_ = findProduct(arch->word());
    if (!product_)
      throw Error(arch->text, formatText("unknown architecture {}", arch->text),
                  "pto.target_arch is \"a2a3\", \"a3\" or \"a5\"");
  }
  if (const Attr *device = owner.find("pto.device-spec"))
    product_ = findProduct(device->word()).value_or(Product{Arch::A2A3}).overriddenBy(product_);
}

void Outline::addFunction(const Op &op, std::optional<CoreKind> moduleKind) {
  const Attr &name = op.get("sym_name");
  declared_.insert(name.word());
  if (op.regions.empty() || (op.body().ops.empty() && op.find("function_type")))
    return;
  if (!positions_.try_emplace(name.word(), functions_.size()).second)
    throw Error(name.text, formatText("function @{} is defined twice", name.word()));
  const Attr *visibility = op.find("sym_visibility");
  functions_.push_back(
      {.op = &op,
       .name = name.word(),
       .ownKind = kernelKindOf(op),
       .moduleKind = moduleKind,
       .isPrivate = visibility && visibility->word() == "private",
       .isMarkedEntry = op.find("pto.entry") || op.find("pto.kernel") || op.find("pto.aicore")});
}

void Outline::survey(Function &function, const Op &op) {
  Traits &traits = function.traits;
  const llvm::StringRef name = op.shortName();
  traits.needed.add(needsOf(op));
  const KindSet needed = doerOf(op);
  if (const Op *&foreign =
          traits.foreignOps[indexOf(needed.cube ? CoreKind::Vector : CoreKind::Cube)];
      !foreign && needed.cube != needed.vector && op.results.empty() && name != "set_validshape")
    foreign = &op;
  traits.hasPipeFlags |= findWord("set_flag wait_flag set_flag_dyn wait_flag_dyn record_event "
                                  "wait_event get_buf rls_buf get_buf_dyn rls_buf_dyn",
                                  name)
                             .has_value();
  traits.hasHandWrittenBarriers |= isHandWrittenBarrier(op);
  traits.givesAddresses |=
      name == "tassign" || name == "pointer_cast" || !op.operandsIn("addr").empty();
  if (name.starts_with("section."))
    traits.named.add(name == "section.cube" ? CoreKind::Cube : CoreKind::Vector);
  if (name == "reserve_buffer")
    reserve(function, op);
  if (name == "tpop_from_aic" && op.resultType().element == ElementType::U8)
    unsignedPipes_.push_back(op.integerOr("id", 0));
  if (isCall(op))
    function.callees.push_back(op.get("callee", 0).word());
  if (isCall(op) || name == "set_validshape" || name == "tassign")
    for (const Use &use : op.operands)
      function.changedTiles.insert(use.name);
  for (const Region &region : op.regions)
    for (const Block &block : region) {
      for (const Definition &argument : block.arguments)
        noteTile(traits.needed, argument.type);
      for (const Op &inner : block.ops)
        survey(function, inner);
    }
}

void Outline::reserve(const Function &function, const Op &op) {
  const Attr &location = op.get("location");
  const std::optional<Space> space = findSpace(location.word());
  if (!space)
    throw Error(location.text, "a buffer is reserved in vec or mat");
  int64_t &end = reservedEnd_[indexOf(*space)];
  const ReservedBuffer buffer{&op, bufferKey(function.name, op.get("name").word()), *space,
                              op.integerOr("base", end), op.get("size").integer()};
  if (buffer.base < 0 || buffer.bytes < 0 || buffer.bytes > unboundedScratchBytes - buffer.base)
    throw Error(op.name, formatText("this buffer does not fit in {}", nameOf(*space)));
  const int64_t alignment = alignmentOf(*space);
  end = std::max(end, roundUpTo(buffer.base + buffer.bytes, alignment));
  buffers_[buffer.key] = buffer;
}

void Outline::inheritTraits(Function &function, std::vector<bool> &visited, unsigned depth) {
  const size_t position = positions_[function.name];
  // Lowering refuses the chains of calls that this cuts short.
  if (visited[position] || depth > maxNesting)
    return;
  visited[position] = true;
  for (const llvm::StringRef name : function.callees) {
    const auto found = positions_.find(name);
    if (found == positions_.end())
      continue;
    Function &callee = functions_[found->second];
    callee.isCalled = true;
    inheritTraits(callee, visited, depth + 1);
    function.traits.hasPipeFlags |= callee.traits.hasPipeFlags;
    function.traits.hasHandWrittenBarriers |= callee.traits.hasHandWrittenBarriers;
    function.traits.givesAddresses |= callee.traits.givesAddresses;
    if (const std::optional<CoreKind> kind = callee.kind()) {
      function.traits.named.add(*kind);
    } else {
      function.traits.named.add(callee.traits.named);
      function.traits.needed.add(callee.traits.needed);
    }
  }
}

const Function *Outline::findFunction(llvm::StringRef name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &functions_[found->second];
}

const Function *Outline::obviousEntry() const {
  const bool anyMarked = llvm::any_of(functions_, std::mem_fn(&Function::isMarkedEntry));
  const Function *only = nullptr;
  for (const Function &function : functions_) {
    if (function.isCalled || (anyMarked ? !function.isMarkedEntry : function.isPrivate))
      continue;
    if (only)
      return nullptr;
    only = &function;
  }
  return only;
}

const ReservedBuffer *Outline::findBuffer(llvm::StringRef function, llvm::StringRef name) const {
  const auto found = buffers_.find(bufferKey(function, name));
  return found == buffers_.end() ? nullptr : &found->second;
}

std::optional<Pipe> findPipe(const Attr &attribute) {
  llvm::StringRef word = attribute.word();
  if (word.consume_front("PIPE_"))
    return findWordAs<Pipe>(pipeWords, word);
  return llvm::StringSwitch<std::optional<Pipe>>(word)
      .Case("TLOAD", Pipe::MTE2)
      .Case("TSTORE_VEC", Pipe::MTE3)
      .Cases("TMOV_M2L", "TMOV_M2B", Pipe::MTE1)
      .Case("TMATMUL", Pipe::M)
      .Cases("TVEC", "TVECWAIT_EVENT", "TMOV_M2V", Pipe::V)
      .Cases("TSTORE_ACC", "TMOV_M2S", "TMOV_V2M", Pipe::FIX)
      .Default(std::nullopt);
}

bool isCall(const Op &op) { return op.name == "func.call" || op.name == "call"; }

} // namespace ptovm::ir

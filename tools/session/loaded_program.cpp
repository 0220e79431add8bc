#include "tools/session/loaded_program.h"

#include "interp/run/user_shapes.h"

namespace ptovm {

LoadedProgram::LoadedProgram(const ProgramRequest &request, llvm::StringRef contents,
                             const Surroundings &surroundings)
    : LoadedProgram(request, assembleProgram(request, contents, surroundings)) {}

LoadedProgram::LoadedProgram(ProgramRequest request, Assembly assembly)
    : request_(std::move(request)) {
  warnings_ = std::move(assembly.diagnostics);
  if (llvm::any_of(assembly.module.kernels, std::mem_fn(&Kernel::isEntry))) {
    module_ = std::make_shared<const Module>(std::move(assembly.module));
    return;
  }
  // There is nothing to bind, so the decoded program can hold the only copy of the module.
  const LinkedProgram whole = decode(std::move(assembly.module), {});
  module_ = {whole.program, &whole.program->module()};
  links_.emplace_back(LinkKey{}, whole);
}

LinkedProgram LoadedProgram::decode(Module module, llvm::ArrayRef<Kernel> entries) const {
  RunAssumptions assumed = assumptionsOfLaunch(module, entries, request_.assembly.sync.has_value());
  return {std::make_shared<const Program>(std::move(module)), std::move(assumed)};
}

LoadedProgram::LinkKey LoadedProgram::keyOf(const EntryRequest &request) const {
  LinkKey key{request.entry, request.arguments};
  for (const Kernel &kernel : module_->kernels)
    for (const Parameter &parameter : kernel.parameters)
      if (kernel.isEntry && parameter.isPointer)
        key.tensors.emplace_back(request.typeFor(parameter),
                                 request.inputLength(parameter.name, request.typeFor(parameter)),
                                 request.fileShape(parameter.name));
  return key;
}

LinkedProgram LoadedProgram::link(const EntryRequest &request) const {
  constexpr size_t mostKeptLinks = 16;
  LinkKey key = keyOf(request);
  const std::scoped_lock lock(mutex_);
  for (const auto &[known, linked] : links_)
    if (known == key)
      return linked;

  Module module = *module_;
  const std::vector<Kernel> entries = bindEntry(module, request);
  findUserShapes(module, request.fileShape);
  if (links_.size() == mostKeptLinks)
    links_.pop_front();
  return links_.emplace_back(std::move(key), decode(std::move(module), entries)).second;
}

} // namespace ptovm

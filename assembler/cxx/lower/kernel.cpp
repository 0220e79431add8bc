#include "assembler/cxx/lower/kernel.h"

#include "assembler/cxx/ir/declared_cores.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/work.h"

namespace ptovm::cxx {
namespace {

struct Half {
  CoreKind kind{};
  CompiledFile *file = nullptr;
  llvm::Function *code = nullptr;
};

Half halfOf(const KernelSource &source, CoreKind kind) {
  const KernelSide &side = kind == CoreKind::Cube ? source.cube : source.vector;
  if (!side.function)
    throw Error("this kernel is not compiled for the " + nameOf(kind).str() + " core");
  return {kind, side.file, &side.file->codeOf(*side.function, kind)};
}

/// Only the vendor's build files say which cores a kernel is for, so its code has to tell.
std::vector<Half> inferHalves(const KernelSource &source) {
  if (!source.vector.function || !source.cube.function)
    return {halfOf(source, source.vector.function ? CoreKind::Vector : CoreKind::Cube)};
  const bool isCompiledOnce = source.vector.function == source.cube.function;
  const Half vector = halfOf(source, CoreKind::Vector);
  const Work onVector = surveyWork(*vector.code);
  if (isCompiledOnce && !onVector.needsCube && !onVector.usesAscendC &&
      (onVector.needsVector ||
       (!onVector.joinsBarrier && callsOf(Marker::OnCube, *source.cube.function).empty())))
    return {vector};
  const Half cube = halfOf(source, CoreKind::Cube);
  const Work onCube = surveyWork(*cube.code);
  // An Ascend C call does nothing on the other kind of core, so unguarded code may be mixed.
  if ((onVector.usesAscendC || onCube.usesAscendC) && !onVector.usesTiles && !onCube.usesTiles) {
    if (onCube.needsCube && onCube.doesMoreThanMove)
      return onVector.doesMoreThanMove ? std::vector{cube, vector} : std::vector{cube};
    return {onCube.needsCube && !onVector.needsVector ? cube : vector};
  }
  if (isCompiledOnce || isSameCode(*vector.code, *cube.code)) {
    if (onCube.needsCube && onVector.needsVector)
      return {halfOf(source, CoreKind::Unified)};
    if (onCube.joinsBarrier && !onCube.needsCube && !onVector.needsVector)
      return onVector.joinsBarrier ? std::vector{cube, vector} : std::vector{cube};
    return {onCube.needsCube ? cube : vector};
  }
  // A half with only the other's work is what the guards leave of a kernel that is not mixed.
  const bool keepsCube = onCube.hasEffects && (onCube.needsCube || !onCube.needsVector);
  const bool keepsVector = onVector.hasEffects && (onVector.needsVector || !onVector.needsCube);
  if (keepsCube && keepsVector)
    return {cube, vector};
  return {keepsCube ? cube : vector};
}

std::vector<Half> chooseHalves(const KernelSource &source, std::optional<CoreChoice> choice) {
  if (!choice)
    return inferHalves(source);
  std::vector<Half> halves;
  if (choice != CoreChoice::Vector)
    halves.push_back(halfOf(source, CoreKind::Cube));
  if (choice != CoreChoice::Cube)
    halves.push_back(halfOf(source, CoreKind::Vector));
  return halves;
}

CoreChoice choiceOf(DeclaredCores cores) {
  if (cores.cube == 0)
    return CoreChoice::Vector;
  return cores.vector == 0 ? CoreChoice::Cube : CoreChoice::Mixed;
}

SyncMode syncModeOf(llvm::ArrayRef<Half> halves) {
  bool usesAscendC = false;
  bool usesTiles = false;
  for (const Half &half : halves) {
    const Work work = surveyWork(*half.code);
    usesAscendC |= work.usesAscendC;
    usesTiles |= work.usesTiles;
  }
  if (!usesAscendC)
    return SyncMode::Manual;
  return usesTiles ? SyncMode::Tensors : SyncMode::AscendC;
}

std::vector<Parameter> declareParameters(ModuleBuilder &builder, const KernelSource &source,
                                         const KernelSide &first) {
  const llvm::ArrayRef<Field> fields = first.file->fieldsOf(*first.function);
  if (source.cube.function &&
      !llvm::equal(fields, source.cube.file->fieldsOf(*source.cube.function),
                   [](const Field &a, const Field &b) {
                     return a.isPointer == b.isPointer && (a.isPointer || a.type == b.type);
                   }))
    throw Error("this kernel's parameters differ between the cube core and the vector core");
  std::vector<Parameter> parameters;
  for (const Field &field : fields)
    parameters.push_back({.name = field.name,
                          .reg = builder.addRegister(field.name),
                          .type = field.type,
                          .isPointer = field.isPointer,
                          .role = field.isContext ? ParameterRole::Context : ParameterRole::Plain,
                          .takesAnyType = field.takesAnyType});
  return parameters;
}

} // namespace

void lowerKernel(Translation &translation, const KernelSource &source) {
  ModuleBuilder &builder = translation.builder;
  const KernelSide &first = source.vector.function ? source.vector : source.cube;
  const LocationId location =
      translation.locator.locate(first.function->getSubprogram(), first.file->files());
  try {
    const std::vector<Parameter> parameters = declareParameters(builder, source, first);
    const std::optional<DeclaredCores> declared = coresDeclaredBy(*first.function);
    std::optional<CoreChoice> choice = builder.options().core;
    if (declared && !choice)
      choice = choiceOf(*declared);
    const std::vector<Half> halves = chooseHalves(source, choice);
    const KernelId id = builder.addKernel(
        {.name = source.name,
         .sync = syncModeOf(halves),
         .isEntry = true,
         .parameters = parameters,
         .location = location,
         .subs = declared && declared->cube == 1 && declared->vector == 1 ? 1U : 2U});
    for (const Half &half : halves) {
      builder.beginSection(id, {half.kind});
      Lowering lowering(translation, *half.file, *half.code, half.kind, parameters, location);
      lowerBody(lowering);
      builder.endBody(location);
    }
  } catch (const Error &error) {
    translation.locator.report(error, location, first.file->files());
  }
}

} // namespace ptovm::cxx

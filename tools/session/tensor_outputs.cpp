#include "tools/session/tensor_outputs.h"

#include "interp/state/fault.h"

namespace ptovm {

void TensorOutputs::add(const TensorArgument &argument, Buffer buffer,
                        std::optional<NpyHeader> header, OutputGuard &guard) {
  auto file = isArchive(formatOfPath(argument.path))
                  ? std::ranges::find(files_, argument.path, &File::path)
                  : files_.end();
  if (file == files_.end()) {
    guard.claim("--out", argument.path, OutputGuard::Content::Tensor);
    file = files_.insert(file, {argument.path == "-" ? "/dev/stdout" : argument.path});
  }
  const std::string &key = argument.key.empty() ? argument.name : argument.key;
  if (file->tensors.try_emplace(key, Tensor{buffer, std::move(header)}).first->second.buffer !=
      buffer)
    throw Fault(Code::Input,
                formatText("--out: '{}' would get two arrays named {}", argument.path, key),
                "give each a name of its own, as in x@1=FILE:KEY");
}

void TensorOutputs::requireNothingLost(const Surroundings &surroundings,
                                       const std::string &inputPath,
                                       const TensorArchive &input) const {
  for (const File &file : files_)
    if (wouldReplace(surroundings.resolve(file.path), surroundings.resolve(inputPath)))
      for (const std::string &key : input.keys())
        if (!file.tensors.contains(key))
          throw Fault(Code::Input,
                      formatText("--out: '{}' is read by --in, and would lose its array {}",
                                 file.path, key),
                      "an archive is replaced whole: name another file");
}

void TensorOutputs::save(OutputBatch &batch, const Machine &machine) const {
  for (const File &file : files_) {
    SavedArrays arrays;
    for (const auto &[key, tensor] : file.tensors) {
      SavedArray &array = arrays[key] =
          SavedArray::ofTensor(machine.module(), machine.memory(), tensor.buffer);
      array.header = tensor.header.value_or(array.header);
    }
    saveArrays(batch, file.path, arrays);
  }
}

void saveArrays(OutputBatch &batch, const std::string &path, const SavedArrays &arrays) {
  const TensorFormat format = formatOfPath(path);
  batch.addSeekable(path, [&](llvm::raw_pwrite_stream &out) {
    if (isArchive(format))
      writeArchive(out, format, arrays);
    else
      arrays.begin()->second.write(out, format);
  });
}

} // namespace ptovm

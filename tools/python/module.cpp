// `ptovm._native`, whose members `ptovm/_native.pyi` lists. It reads arrays through the buffer
// protocol alone, so one build serves every version of NumPy.
#include "interp/state/fault.h"
#include "tools/python/commands.h"
#include "tools/python/presence.h"

#include <future>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace ptovm::python {
namespace {

namespace py = pybind11;

py::str decoded(llvm::StringRef text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

/// Does `work` on another thread, while this one runs Python's signal handlers and passes on what
/// the kernel prints. If either raises, the work is cancelled.
Answer awaitAnswer(const std::function<Answer(CallLink &)> &work, const py::object &print) {
  const Presence presence;
  CallLink link;
  size_t passedOn = 0;
  std::future<Answer> answer = std::async(std::launch::async, work, std::ref(link));
  try {
    for (bool isDone = false; !isDone;) {
      std::string lines;
      {
        const py::gil_scoped_release released;
        isDone = answer.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
        const std::scoped_lock lock(link.mutex);
        lines = link.printed.substr(std::exchange(passedOn, link.printed.size()));
      }
      link.isCancelled = Presence::mustLeave();
      if (!lines.empty() && !link.isCancelled)
        print(decoded(lines));
      if (PyErr_CheckSignals() != 0)
        throw py::error_already_set();
    }
  } catch (const py::error_already_set &) {
    link.isCancelled = true;
    const py::gil_scoped_release released;
    answer.wait();
    throw;
  }
  return answer.get();
}

ElementType typeNamed(const std::string &name) {
  if (const std::optional<ElementType> type = findElementType(name))
    return *type;
  throw py::value_error(name);
}

/// Of the profile, and of the card if one was chosen.
std::pair<std::string, std::string> namesOf(Product product) {
  return {std::string(profileOf(product.arch).name),
          product.card ? std::string(nameOf(*product.card)) : ""};
}

llvm::MutableArrayRef<std::byte> bytesOfBuffer(const py::buffer &buffer) {
  const py::buffer_info info = buffer.request();
  return {static_cast<std::byte *>(info.ptr), static_cast<size_t>(info.size * info.itemsize)};
}

void readInto(const TensorSource &source, const py::buffer &room) {
  const llvm::MutableArrayRef<std::byte> bytes = bytesOfBuffer(room);
  const Presence presence;
  const py::gil_scoped_release released;
  source.produce(0, bytes);
}

/// A copy of its own, as `tensor` would hold it if one is given.
RawTensor copyOfArray(const HostArray &array, const std::optional<Global> &tensor) {
  const TensorFile file = array.asFile("the array");
  const Global asBytes{.type = ElementType::U8, .shape = {file.byteCount()}};
  const auto source = tensor ? file.sourceFor(*tensor) : file.asBytes().sourceFor(asBytes);
  const auto bytes = std::make_shared<std::vector<std::byte>>(
      tensor ? bytesOf(tensor->type, tensor->elementCount()) : file.byteCount());
  source->produce(0, *bytes);
  return RawTensor::inHostMemory(*bytes, bytes);
}

void defineArrays(py::module_ &module) {
  py::class_<NpyHeader>(module, "Header")
      .def(py::init(
          [](char kind, int64_t itemBytes, std::vector<int64_t> shape, std::string fields) {
            return NpyHeader{.kind = kind,
                             .itemBytes = itemBytes,
                             .shape = std::move(shape),
                             .fields = std::move(fields)};
          }))
      .def_static("naming", [](const std::string &type, const std::vector<int64_t> &shape) {
        return NpyHeader::naming(typeNamed(type), shape);
      });
  py::class_<HostArray>(module, "Array")
      .def(py::init([](const py::buffer &buffer, NpyHeader header) {
             const llvm::ArrayRef<std::byte> bytes = bytesOfBuffer(buffer);
             header.requireByteCount(bytes.size(), "the array");
             return HostArray{{reinterpret_cast<const char *>(bytes.data()), bytes.size()},
                              std::move(header)};
           }),
           py::keep_alive<1, 2>());
  py::class_<EndedTensor>(module, "EndedTensor")
      .def_property_readonly("type", [](const EndedTensor &it) { return nameOf(it.type).str(); })
      .def_readonly("name", &EndedTensor::name)
      .def_readonly("shape", &EndedTensor::shape)
      .def_readonly("is_written", &EndedTensor::isWritten)
      .def("read_into",
           [](const EndedTensor &it, const py::buffer &room) { readInto(*it.source, room); });

  module.def("element_types", [] {
    std::vector<std::tuple<std::string, std::string, unsigned, bool>> all;
    for (unsigned index = 0; index < elementTypeCount; ++index) {
      const auto type = static_cast<ElementType>(index);
      all.emplace_back(nameOf(type), NpyHeader::naming(type, {1}).typeName(), bitsOf(type),
                       numpyLacks(type));
    }
    return all;
  });
  module.def("values_of", [](const std::string &name) {
    const ElementType type = typeNamed(name);
    std::vector<double> values(size_t{1} << std::min(bitsOf(type), 16U));
    for (size_t bits = 0; bits < values.size(); ++bits)
      values[bits] = Scalar::fromBits(bits, type).toDouble();
    return values;
  });
}

void defineCommands(py::module_ &module) {
  py::class_<Call>(module, "Call")
      .def(py::init<decltype(Call::options), decltype(Call::inputs), decltype(Call::inputs)>());
  py::class_<LoadedKernel, std::shared_ptr<LoadedKernel>>(module, "Program")
      .def_property_readonly("contents",
                             [](const LoadedKernel &it) { return py::bytes(it.contents); })
      .def_property_readonly(
          "product", [](const LoadedKernel &it) { return namesOf(it.loaded->module().product()); })
      .def_property_readonly("ranks",
                             [](const LoadedKernel &it) { return it.loaded->module().ranks; })
      .def_property_readonly("takes_array", [](const LoadedKernel &it) {
        std::map<std::string, bool> names;
        for (const Global &global : it.loaded->module().globals)
          names[global.name] = true;
        for (const Kernel &kernel : it.loaded->module().kernels)
          for (const Parameter &parameter : kernel.parameters)
            names[parameter.isPointer
                      ? parameter.name
                      : parameter.name.substr(0, parameter.name.find_first_of(".["))] |=
                parameter.isPointer;
        return names;
      });
  py::class_<Answer>(module, "Answer")
      .def_property_readonly("json", [](const Answer &it) { return decoded(it.json); })
      .def_property_readonly("text", [](const Answer &it) { return decoded(it.text); })
      .def_property_readonly("timeline", [](const Answer &it) { return decoded(it.timeline); })
      .def_property_readonly("edited_program",
                             [](const Answer &it) { return py::bytes(it.editedProgram); })
      .def_readonly("program", &Answer::kernel)
      .def_readonly("has_run", &Answer::hasRun)
      .def("take_tensors", [](Answer &it) { return std::move(it.tensors); });

  module.def("options_of", [](const std::string &command) {
    std::vector<std::tuple<std::string, bool, bool>> all;
    for (const Option &option : optionsOfCall(command))
      all.emplace_back(option.names, option.valueName.empty(), option.isRepeatable);
    return all;
  });
  module.def("load", [](const std::string &path, const std::optional<std::string> &contents,
                        const Call &call) {
    return awaitAnswer([&](CallLink &) { return load(path, contents, call); }, {});
  });
  module.def("perform", [](const std::string &command, const LoadedKernel &kernel, const Call &call,
                           const py::object &print) {
    return awaitAnswer([&](CallLink &link) { return perform(command, kernel, call, link); }, print);
  });
}

// The package holds a lock around each use of a device.
void defineDevice(py::module_ &module) {
  module.def("product_named", [](const std::string &name) {
    AssemblyOptions assembly;
    OptionList options;
    addAssemblyOptions(options, assembly);
    options.named("--arch").take(name);
    return namesOf(assembly.product.value());
  });
  py::class_<Device>(module, "Device")
      .def(py::init<uint32_t>())
      .def("add", [](Device &it, const NpyHeader &header) { return indexOf(it.addBlank(header)); })
      .def("release", [](Device &it, uint64_t id) { it.release(DeviceTensorId{id}); })
      .def("write",
           [](Device &it, uint64_t id, std::optional<uint32_t> rank, const HostArray &array,
              const std::optional<std::string> &type, const std::vector<int64_t> &shape) {
             std::optional<Global> tensor;
             if (type)
               tensor = {.name = "the tensor", .type = typeNamed(*type), .shape = shape};
             const Presence presence;
             const py::gil_scoped_release released;
             it.write(DeviceTensorId{id}, rank ? std::optional(RankId{*rank}) : std::nullopt,
                      copyOfArray(array, tensor));
           })
      .def("read_into",
           [](const Device &it, uint64_t id, uint32_t rank, const py::buffer &room) {
             readInto(*it.copyOf(DeviceTensorId{id}, RankId{rank}).contents.source, room);
           })
      .def("launch", [](Device &it, const std::map<std::string, uint64_t> &tensors,
                        const std::string &command, const LoadedKernel &kernel, const Call &call,
                        const py::object &print) {
        std::vector<TensorBinding> bindings;
        bindings.reserve(tensors.size());
        for (const auto &[name, id] : tensors)
          bindings.push_back({name, DeviceTensorId{id}});
        return awaitAnswer(
            [&](CallLink &link) { return launch(it, bindings, command, kernel, call, link); },
            print);
      });
}

void translateFault(std::exception_ptr failure) {
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const Fault &fault) {
    const py::object type = py::module_::import("ptovm").attr("InputError");
    PyErr_SetObject(type.ptr(),
                    decoded(fault.message + (fault.help.empty() ? "" : "; " + fault.help)).ptr());
  }
}

} // namespace
} // namespace ptovm::python

PYBIND11_MODULE(_native, module) {
  module.attr("version") = PTOVM_VERSION;
  pybind11::register_local_exception_translator(ptovm::python::translateFault);
  pybind11::module_::import("atexit").attr("register")(
      pybind11::cpp_function(ptovm::python::Presence::awaitOthers));
  pthread_atfork(nullptr, nullptr, ptovm::python::Presence::forgetOthers);
  ptovm::python::defineArrays(module);
  ptovm::python::defineCommands(module);
  ptovm::python::defineDevice(module);
}

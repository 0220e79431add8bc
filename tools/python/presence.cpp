#include "tools/python/presence.h"

#include <Python.h>
#include <optional>
#include <thread>
#include <unistd.h>

namespace ptovm::python {
namespace {

int presentCalls = 0;
std::optional<std::thread::id> exitingThread;

void sleepIfLeaving() {
  if (!Presence::mustLeave())
    return;
  PyEval_SaveThread();
  while (true)
    pause();
}

} // namespace

Presence::Presence() {
  sleepIfLeaving();
  ++presentCalls;
}

Presence::~Presence() {
  --presentCalls;
  sleepIfLeaving();
}

bool Presence::mustLeave() { return exitingThread && exitingThread != std::this_thread::get_id(); }

void Presence::awaitOthers() {
  exitingThread = std::this_thread::get_id();
  while (presentCalls > 0) {
    PyThreadState *state = PyEval_SaveThread();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    PyEval_RestoreThread(state);
  }
}

void Presence::forgetOthers() { presentCalls = 0; }

} // namespace ptovm::python

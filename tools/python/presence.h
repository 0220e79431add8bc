// Python ends a daemon thread wherever it next takes the GIL, and then unloads what it was using.
// So at exit, calls on other threads are cancelled and awaited, and those threads sleep for good.
#pragma once

namespace ptovm::python {

/// Spans a call that releases the GIL. All of this needs the GIL.
class Presence {
public:
  Presence();
  Presence(const Presence &) = delete;
  Presence &operator=(const Presence &) = delete;
  ~Presence();

  /// Whether another thread is ending the process.
  static bool mustLeave();
  /// For `atexit`.
  static void awaitOthers();
  /// For the child of a fork, which has no other threads.
  static void forgetOthers();
};

} // namespace ptovm::python

//===- SignalHandler.h - Handling a signal for a while ----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_SIGNALHANDLER_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_SIGNALHANDLER_H

#include <csignal>

namespace gsohc {

/// Handles a signal while it lives. A child starts with the default action.
class SignalHandler {
public:
  SignalHandler(int Signal, void (*Handle)(int)) : Signal(Signal) {
    struct sigaction Action = {};
    Action.sa_handler = Handle;
    sigaction(Signal, &Action, &Previous);
  }
  SignalHandler(const SignalHandler &) = delete;
  ~SignalHandler() { sigaction(Signal, &Previous, nullptr); }

private:
  int Signal;
  struct sigaction Previous = {};
};

} // namespace gsohc

#endif

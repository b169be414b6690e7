//===- Instrumentation.cpp - The program's loads and stores ---------------===//
//
// Programs are compiled with -fsanitize=thread and linked to these functions
// in place of ThreadSanitizer's run-time library.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include <cstring>

namespace oracle {

static void note(const void *Address, size_t Size, Access Mode) {
  // Static initialisers run in the server.
  if (hasMachine())
    machine().programAccess(Address, Size, Mode);
}

#define DEFINE_ACCESS_HOOK(Name, Size, Mode)                                   \
  void Name##Size(const void *Address) asm("__tsan_" #Name #Size);             \
  void Name##Size(const void *Address) { note(Address, Size, Access::Mode); }

DEFINE_ACCESS_HOOK(read, 1, Read)
DEFINE_ACCESS_HOOK(read, 2, Read)
DEFINE_ACCESS_HOOK(read, 4, Read)
DEFINE_ACCESS_HOOK(read, 8, Read)
DEFINE_ACCESS_HOOK(write, 1, Write)
DEFINE_ACCESS_HOOK(write, 2, Write)
DEFINE_ACCESS_HOOK(write, 4, Write)
DEFINE_ACCESS_HOOK(write, 8, Write)

#undef DEFINE_ACCESS_HOOK

void readVTable(const void *Address) asm("__tsan_vptr_read");
void readVTable(const void *Address) { read8(Address); }

void writeVTable(const void *Address) asm("__tsan_vptr_update");
void writeVTable(const void *Address) { write8(Address); }

void *moveBytes(void *To, const void *From, size_t Size) asm("__tsan_memmove");
void *moveBytes(void *To, const void *From, size_t Size) {
  note(From, Size, Access::Read);
  note(To, Size, Access::Write);
  return std::memmove(To, From, Size);
}

void *copyBytes(void *To, const void *From, size_t Size) asm("__tsan_memcpy");
void *copyBytes(void *To, const void *From, size_t Size) {
  return moveBytes(To, From, Size);
}

void *setBytes(void *To, int Value, size_t Size) asm("__tsan_memset");
void *setBytes(void *To, int Value, size_t Size) {
  note(To, Size, Access::Write);
  return std::memset(To, Value, Size);
}

void leaveFunction() asm("__tsan_func_exit");
void leaveFunction() {
  if (!hasMachine())
    return;
  // With frame pointers, this frame starts with the address of the caller's.
  machine().popStack(*static_cast<void **>(__builtin_frame_address(0)));
}

// The compiler also calls these, which tell the oracle nothing.
void initialize() asm("__tsan_init");
void initialize() {}

void enterFunction() asm("__tsan_func_entry");
void enterFunction() {}

} // namespace oracle

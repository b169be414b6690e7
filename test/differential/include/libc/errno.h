#pragma once

extern "C" int *__errno_location() noexcept __attribute__((const));
#define errno (*__errno_location())

#pragma once
#include <stddef.h>

extern "C" {
void *memcpy(void *dest, const void *src, size_t n) noexcept;
void *memmove(void *dest, const void *src, size_t n) noexcept;
void *memset(void *s, int c, size_t n) noexcept;
int memcmp(const void *s1, const void *s2, size_t n) noexcept;
char *strtok(char *s, const char *delim) noexcept;
}

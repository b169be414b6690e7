#pragma once
#include <stddef.h>

#define EXIT_FAILURE 1

extern "C" {
void *malloc(size_t size) noexcept;
void *calloc(size_t nmemb, size_t size) noexcept;
void free(void *ptr) noexcept;
int atoi(const char *nptr) noexcept;
int rand(void) noexcept;
void srand(unsigned int seed) noexcept;
int atexit(void (*func)(void)) noexcept;
void abort(void) noexcept __attribute__((noreturn));
void exit(int status) noexcept __attribute__((noreturn));
}

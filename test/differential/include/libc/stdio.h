// The headers in this folder declare what generated programs use of glibc.
// Parsing glibc's own would take longer than analysing the program.
#pragma once
#include <stddef.h>

typedef struct _IO_FILE FILE;

extern "C" {
extern FILE *stdout;
extern FILE *stderr;
int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
int puts(const char *s);
size_t fwrite(const void *ptr, size_t size, size_t n, FILE *s);
void perror(const char *s);
FILE *fopen(const char *filename, const char *modes);
int fclose(FILE *stream);
}

// Ways in which a build chooses the size of an element without touching its
// members.
#include "common.h"

#ifndef BITS
#define BITS 16
#endif
#ifndef LINE
#define LINE 4
#endif
#ifdef WIDE
typedef long Base;
#else
typedef int Base;
#endif
#ifndef NATURAL
#define PACK_BEGIN _Pragma("pack(push, 1)")
#define PACK_END _Pragma("pack(pop)")
#else
#define PACK_BEGIN
#define PACK_END
#endif

enum Kind : Base { Plain };
typedef int Lined __attribute__((aligned(LINE)));

struct Bits { int x; unsigned y : BITS, z : BITS; };
struct Tagged { Kind x; int y; };
struct Led { int x; alignas(Base) int y; };
struct Spaced { int x; Lined y; };
PACK_BEGIN
struct Packed { char x; int y; char z[3]; };
PACK_END
struct Dense { int x, y; };

static void keepForWidth(Bits *d, const Bits *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 8, cudaMemcpyHostToDevice);
}

static void keepForEnumBase(Tagged *d, const Tagged *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 8, cudaMemcpyHostToDevice);
}

static void keepForAlignedType(Led *d, const Led *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 8, cudaMemcpyHostToDevice);
}

static void keepForAlignedTypedef(Spaced *d, const Spaced *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 8, cudaMemcpyHostToDevice);
}

static void keepForPackingMacro(Packed *d, const Packed *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 8, cudaMemcpyHostToDevice);
}

static void withoutGaps(Dense *d, const Dense *h) {
  cudaMemcpy(d, h, static_cast<size_t>(16) * 8, cudaMemcpyHostToDevice);
}

int main() {
  static Bits bits[16];
  keepForWidth((Bits *)deviceInts(), bits);
  static Tagged tagged[16];
  keepForEnumBase((Tagged *)deviceInts(), tagged);
  static Led led[16];
  keepForAlignedType((Led *)deviceInts(), led);
  static Spaced spaced[16];
  keepForAlignedTypedef((Spaced *)deviceInts(), spaced);
  static Packed packed[16];
  keepForPackingMacro((Packed *)deviceInts(), packed);
  static Dense dense[16];
  withoutGaps((Dense *)deviceInts(), dense);
}

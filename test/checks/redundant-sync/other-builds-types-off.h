using Cell = int;
typedef int Count;
struct Halves {
  int front[N], back[N];
};

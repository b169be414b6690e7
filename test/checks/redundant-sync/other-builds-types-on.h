using Place = int &;
using Cell = Place;
typedef long Count;
union Halves {
  int front[N], back[N];
};
